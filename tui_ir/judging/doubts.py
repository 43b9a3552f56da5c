"""Notes on grades whose document has changed or gone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.wording import first_few

if TYPE_CHECKING:
    from tui_ir.judging.judgments import Judgments


def doubt_notes(judgments: Judgments) -> Iterator[str]:
    names: dict[str, dict[str, str]] = {"changed": {}, "missing": {}}
    has_lost_a_row = False
    for (_topic, document), given in judgments.verdicts.items():
        for verdict in given.values():
            if verdict.doubt and verdict.grade is not None:
                outline = judgments.ledger.outlines.get(verdict.fingerprint)
                lacks_id = judgments.identities.lacks_id(document, verdict.fingerprint)
                # An id that was made up tells the user nothing.
                is_named = outline and (lacks_id or outline.gist)
                names[verdict.doubt][document] = (
                    f"“{outline.title}”" if outline and is_named else document
                )
                has_lost_a_row |= lacks_id and verdict.doubt == "missing"
    if ids := list(names["changed"].values()):
        yield ngettext(
            "document {ids} has changed since it was graded",
            "{n} documents have changed since they were graded: {ids}",
            len(ids),
            ids=first_few(ids),
        )
    if ids := list(names["missing"].values()):
        remedy = _("; to keep a grade through an edit, undo it and add an id column first")
        yield (
            ngettext(
                "graded document {ids} is not in the collection, and counts as missed",
                "{n} graded documents are not in the collection, and count as missed: {ids}",
                len(ids),
                ids=first_few(ids),
            )
            + remedy * has_lost_a_row
        )
