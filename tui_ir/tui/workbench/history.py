"""The queries typed on a source, kept between sittings."""

import json
from contextlib import suppress

import xxhash

from tui_ir.plumbing import folders

_KEPT = 200


class History:
    """One source's queries, in a file of the data folder."""

    def __init__(self, location: str) -> None:
        """The queries of a source with no location, such as a list, last only while it is open."""
        name = xxhash.xxh3_64_hexdigest(location.encode())
        self._path = folders.data_folder() / "history" / f"{name}.jsonl" if location else None
        self.queries: list[str] = []
        """The latest first."""
        with suppress(OSError, ValueError):
            lines = self._path.read_text("ascii").splitlines() if self._path else []
            self.queries = list(
                dict.fromkeys(str(json.loads(line)) for line in lines[: -_KEPT - 1 : -1])
            )

    def add(self, query: str) -> None:
        if not query.strip() or self.queries[:1] == [query]:
            return
        self.queries[:] = list(dict.fromkeys([query, *self.queries]))
        # Losing a line of history is no reason to stop anyone searching.
        with suppress(OSError):
            if self._path:
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                with self._path.open("a", encoding="ascii") as file:
                    file.write(json.dumps(query) + "\n")
