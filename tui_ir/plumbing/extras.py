"""The optional parts, each of which stands on a library that is installed only on request."""

from importlib.util import find_spec

from tui_ir.errors import Error
from tui_ir.i18n import _

_LIBRARIES = {
    "opensearch": "opensearchpy",
    "datasets": "ir_datasets",
    "figures": "matplotlib",
    "dense": "sentence_transformers",
}
NAMES = tuple(_LIBRARIES)


def is_installed(extra: str) -> bool:
    return find_spec(_LIBRARIES[extra]) is not None


def require(extra: str) -> None:
    if not is_installed(extra):
        raise Error(_('this needs an extra: pip install "tui-ir[{extra}]"', extra=extra))
