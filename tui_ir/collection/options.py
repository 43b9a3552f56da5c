"""The keywords that say how a source is read and analysed, for all that opens one."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from tui_ir.engine.index import Declaration
from tui_ir.plumbing.folders import PathLike
from tui_ir.reading.choices import Choices, declarations_in
from tui_ir.reading.manifest import stated_analysis


class SourceOptions(TypedDict, total=False):
    """The keywords of `write`, which a stored index keeps. `open` says what each one means."""

    language: str | None
    stemmer: str | None
    accents: str | None
    stopwords: PathLike | Iterable[str] | None
    schema: PathLike | Mapping[str, Declaration] | None
    id_field: str | None
    title_field: str | None
    text_field: str | None
    paragraphs: bool


class OpenOptions(SourceOptions, total=False):
    """The keywords of `open`."""

    links: PathLike | None
    matrix: bool
    postings: bool
    size: int | None


def refuse_unknown(options: Iterable[str], known: type[SourceOptions]) -> None:
    """A misspelled keyword is a `TypeError`, as it would be in a signature."""
    for name in options:
        if name not in known.__annotations__:
            names = ", ".join(known.__annotations__)
            raise TypeError(f"unexpected keyword argument {name!r}; use {names}")


def choices_in(options: SourceOptions) -> Choices:
    return Choices(
        declarations_in(options.get("schema")),
        options.get("id_field"),
        options.get("title_field"),
        options.get("text_field"),
        options.get("paragraphs", False),
    )


def analysis_in(options: SourceOptions) -> dict[str, str]:
    return stated_analysis(
        options.get("language"),
        options.get("stemmer"),
        options.get("accents"),
        options.get("stopwords"),
    )
