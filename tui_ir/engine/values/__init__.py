"""Numbers, dates and booleans as people write them, in files and in queries."""

from tui_ir.engine.values.dates import moment_at, parse_moment

__all__ = ["moment_at", "parse_moment"]
