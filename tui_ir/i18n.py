"""Every message that a user reads passes through here, so that it can be translated."""

import gettext
from pathlib import Path

_catalogue = gettext.translation("tui_ir", Path(__file__).with_name("locale"), fallback=True)


def _(message: str, /, **values: object) -> str:
    """Translate `message`, then fill in its `{placeholders}`."""
    translated = _catalogue.gettext(message)
    return translated.format(**values) if values else translated


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Like `_`, for a message whose form depends on the count `{n}`."""
    return _catalogue.ngettext(singular, plural, n).format(n=f"{n:,}", **values)
