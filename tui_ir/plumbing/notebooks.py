"""What a result can do in a notebook. The core declares it, and is handed the writers."""

from collections.abc import Callable
from typing import Any, ClassVar, Protocol, SupportsIndex, TypeVar, overload

Item = TypeVar("Item")


class NotebookWriters(Protocol):
    """The three forms that a notebook asks of a result."""

    def frame_of(self, result: object) -> Any: ...
    def latex_of(self, result: object) -> str: ...
    def html_of(self, result: object) -> str: ...


class Displayable:
    """A result that a notebook shows as HTML, and that can become a pandas frame or LaTeX."""

    __slots__ = ()

    writers: ClassVar[Callable[[], NotebookWriters]]
    """Set in `tui_ir/__init__.py`, which is above both the results and their writers."""

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame` of its values. The columns' names are English in any language."""
        return Displayable.writers().frame_of(self)

    def to_latex(self) -> str:
        """Its tables in LaTeX. Reports give the one that `eval --format latex` writes."""
        return Displayable.writers().latex_of(self)

    def _repr_html_(self) -> str:
        return Displayable.writers().html_of(self)


class DisplayableList(list[Item], Displayable):
    """Results that are shown together, as is any slice of them that is not empty."""

    @overload
    def __getitem__(self, place: SupportsIndex) -> Item: ...
    @overload
    def __getitem__(self, place: slice) -> list[Item]: ...
    def __getitem__(self, place: Any) -> Any:
        found = super().__getitem__(place)
        return type(self)(found) if isinstance(place, slice) and found else found
