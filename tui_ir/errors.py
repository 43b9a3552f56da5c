"""The errors that a user can cause. Each message is one line that names the cause."""

from tui_ir.i18n import _


class Error(Exception):
    """Base class of every error that bad input can cause."""


class SourceError(Error):
    """A file that cannot be read, or whose content makes no sense."""

    @classmethod
    def at(cls, place: object, line: int | None, cause: str) -> "SourceError":
        if line is None:
            return cls(f"{place}: {cause}")
        return cls(_("{place}, line {line}: {cause}", place=place, line=line, cause=cause))


class SettingError(Error):
    """A model, parameter, measure or option that does not exist or is out of range."""


class FormulaError(SettingError):
    """A mistake in the typed formula of the setting `key`, at the characters `span`."""

    def __init__(self, key: str, cause: str, span: tuple[int, int]) -> None:
        super().__init__(f"{key}: " + _("{cause} (at character {at})", cause=cause, at=span[0] + 1))
        self.key, self.cause, self.span = key, cause, span


class CodeError(SettingError):
    """A failure in the code of a user's own system. The exception that it raised is the cause."""


class NotFound(Error):
    """A document or topic that the collection does not hold."""


class QueryError(Error):
    """A query that cannot be answered. `span` is the range of characters at fault."""

    def __init__(self, cause: str, span: tuple[int, int]) -> None:
        super().__init__(_("{cause} (at character {at})", cause=cause, at=span[0] + 1))
        self.span = span


class ServerError(Error):
    """A server that did not answer, or not in full."""


class NeedsLocalIndex(SettingError):
    """Something that was asked of an index on a server, and that only one of ours can do."""

    def __init__(self, what: str) -> None:
        super().__init__(_("{what}: this needs a local index, not one on a server", what=what))
