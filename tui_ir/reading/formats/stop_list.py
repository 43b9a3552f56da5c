"""A file of stop words: any separators, and comments after `#` or Snowball's `|`."""

import re
from pathlib import Path

from tui_ir.reading.formats import files


def read_stop_list(path: Path) -> str:
    return re.sub(r"(#|(?<!\S)\|).*", "", files.read_text(path, files.MAX_DOCUMENT_BYTES))
