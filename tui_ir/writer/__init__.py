"""Changes a stored index. Nothing counts until the `with` block ends without an error."""

from tui_ir.writer.session import write
from tui_ir.writer.writer import Writer

__all__ = ["Writer", "write"]
