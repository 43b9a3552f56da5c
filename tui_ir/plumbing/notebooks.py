"""What a result can do in a notebook: the core declares it, and `render/notebook.py` does it."""

from importlib import import_module
from typing import Any

# Found by its name when a notebook asks, so that the core neither imports nor loads a front end.
_RENDERER = "tui_ir.render.notebook"


class Displayable:
    """A result that a notebook shows as HTML, and that can become a pandas frame or LaTeX."""

    __slots__ = ()

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame` of its values. The columns' names are English in any language."""
        return import_module(_RENDERER).frame_of(self)

    def to_latex(self) -> str:
        """Its tables in LaTeX. Reports give the one that `eval --format latex` writes."""
        return import_module(_RENDERER).latex_of(self)

    def _repr_html_(self) -> str:
        return import_module(_RENDERER).html_of(self)
