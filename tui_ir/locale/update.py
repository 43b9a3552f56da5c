"""Bring each catalogue in step with the source, and compile it. `make locale` runs this."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

FOLDER = Path(__file__).parent


class _Undated(Catalog):
    """A catalogue whose header names no date, person or tool, so that only messages change it."""

    @property
    def mime_headers(self) -> list[tuple[str, str]]:
        kept = ("Language", "Plural-Forms", "Content-Type")
        return [(name, value) for name, value in super().mime_headers if name in kept]

    @mime_headers.setter
    def mime_headers(self, headers: Iterable[tuple[str, str]]) -> None:
        self._set_mime_headers(headers)


def updated(path: Path) -> Catalog:
    """The source's messages, file by file, each with its translation in `path` if it has one."""
    with path.open("rb") as file:
        old = read_po(file, abort_invalid=True)
    new = _Undated(header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = old.mime_headers
    for _file, _line, text, _comments, _context in extract_from_dir(FOLDER.parent):
        new.add(text).flags.clear()
    for message in new:
        known = old.get(message.id)
        if known and known.id == message.id and not known.fuzzy:
            message.string, message.user_comments = known.string, known.user_comments
    return new


def is_translated(message: Message) -> bool:
    return bool(message.string) and all(message.string or ())


def main() -> None:
    for path in sorted(FOLDER.glob("*/LC_MESSAGES/*.po")):
        catalogue = updated(path)
        po, mo = BytesIO(), BytesIO()
        write_po(po, catalogue, width=0)
        write_mo(mo, catalogue)
        path.write_bytes(po.getvalue().rstrip() + b"\n")
        path.with_suffix(".mo").write_bytes(mo.getvalue())
        left = sum(not is_translated(message) for message in catalogue)
        print(f"{catalogue.locale}: {len(catalogue)} messages, {left} to translate")


if __name__ == "__main__":
    main()
