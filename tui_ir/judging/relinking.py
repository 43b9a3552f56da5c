"""Grades that were set aside because their document was not found, and ways to attach them."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tui_ir.errors import NotFound
from tui_ir.i18n import _, ngettext
from tui_ir.judging import importing
from tui_ir.judging.exchange import JudgmentFile
from tui_ir.judging.following import WORDS_AN_EDIT_KEEPS, is_far_longer, words_kept
from tui_ir.judging.ledger import Ledger
from tui_ir.judging.log import DocumentEntry, Sighting, transaction
from tui_ir.judging.recognising import last_sightings
from tui_ir.judging.snapshot import Snapshot
from tui_ir.judging.verdict import CHANGED, MISSING, SAVED, Verdict, Verdicts
from tui_ir.plumbing.wording import first_few


class LostDocument(NamedTuple):
    """A graded document that was not found, with the grades that wait for it."""

    name: str
    """The document's last id, with `@` and a fingerprint if another has that id now."""
    title: str
    grades: dict[str, dict[str, int]]
    """For each topic, each judge's grade."""


class VerdictChange(NamedTuple):
    """A verdict to log: on a document, for the topic with a key, by a judge."""

    topic_key: str
    id: str
    judge: str
    verdict: Verdict


def lost_documents(
    set_aside: Verdicts, entries: Mapping[str, DocumentEntry]
) -> dict[str, LostDocument]:
    lost: dict[str, LostDocument] = {}
    for (topic, name), given in set_aside.items():
        if grades := {judge: v.grade for judge, v in given.items() if v.grade is not None}:
            document = lost.setdefault(name, LostDocument(name, entries[name].title, {}))
            document.grades[topic] = grades
    return lost


def suggest(
    now: Snapshot, lost: Mapping[str, DocumentEntry], graded: Container[str]
) -> dict[str, str]:
    """For each lost document, the one that has most of its words, or else its id, if any does.

    No document is suggested twice, and none that is `graded` already.
    """
    entries = list(lost.values())
    suggested = {}
    for name, entry, best in zip(lost, entries, now.with_most_words(entries), strict=True):
        likely = (id for id in best if id not in graded and not is_far_longer(entry, now, id))
        ids = list(islice(likely, 2))
        has_id = not now.lacks_id(entry.document, entry.fingerprint)
        if len(ids) == 1 and words_kept(entry, now, ids[0]) >= WORDS_AN_EDIT_KEEPS:
            suggested[name] = ids[0]
        elif has_id and now.fingerprint(entry.document) and entry.document not in graded:
            suggested[name] = entry.document
    claims = Counter(suggested.values())
    return {name: id for name, id in suggested.items() if claims[id] == 1}


def moves(ledger: Ledger, links: Mapping[str, str | None]) -> list[VerdictChange]:
    """The changes that move every verdict of each old document to a new one, or withdraw it.

    Where a judge has graded the new document for the same topic already, that grade stands.
    A pair that was saved stays so, since its line in the folder moves too.
    """
    for new in links.values():
        if new is not None and not ledger.snapshot.fingerprint(new):
            raise NotFound(_("no document has the id “{id}”", id=new))
    withdrawals, additions, marks = [], [], []
    for (key, old), given in (ledger.set_aside | ledger.verdicts).items():
        for judge, verdict in given.items() if old in links else ():
            if verdict.is_blank:
                continue
            withdrawals.append(VerdictChange(key, old, judge, Verdict(key=verdict.key)))
            is_saved = (key, old) not in ledger.unsaved
            marks += [withdrawals[-1]._replace(judge=SAVED)] * is_saved
            if (new := links[old]) and (
                new in links or ledger.verdict(key, new, judge).grade is None
            ):
                additions.append(
                    VerdictChange(key, new, judge, Verdict(verdict.value, verdict.note))
                )
                if is_saved and (key, new) not in ledger.unsaved:
                    marks.append(VerdictChange(key, new, SAVED, Verdict(ledger.saved[key, old])))
    # In a swap, a pair is first withdrawn and then given, and its marks must come in that order.
    return withdrawals + additions + sorted(marks, key=lambda mark: not mark.verdict.key)


def other_sources(ledger: Ledger) -> list[Sighting]:
    """The last sightings of the log's other collections, newest first."""
    ours = ledger.tracker.last.collection if ledger.tracker else None
    with transaction(ledger.path) as log:
        return [seen for seen in last_sightings(log.sightings()) if seen.collection != ours]


def copy_from(ledger: Ledger, location: str) -> importing.Imported:
    """Add the topics and verdicts of the other collection that was last seen at a location."""
    others = other_sources(ledger)
    spellings = (location, location and str(Path(location).expanduser().resolve()))
    if (last := next((seen for seen in others if seen.location in spellings), None)) is None:
        known = first_few(list(dict.fromkeys(s.location for s in others if s.location)))
        cause = _("the log has no other grades from {place}; it has some from: {known}")
        raise NotFound(cause.format(place=location, known=known or _("none")))
    other = Ledger(ledger.path, ledger.snapshot, {})
    with transaction(ledger.path) as log:
        other.continue_from(log, last)
    assert other.tracker
    known_topics = other.filing.known
    topics = {key: filed.topic for key, filed in known_topics.items() if not filed.is_dropped}
    read = JudgmentFile({}, topics)
    lost: list[DocumentEntry] = []
    in_force = {*topics, *other.filing.unasked}
    for pair, given in (other.verdicts | other.set_aside).items():
        for judge, verdict in given.items() if pair[0] in in_force else ():
            if pair in other.set_aside:
                lost.append(other.tracker.documents[verdict.key])
                read.verdicts[pair, judge] = verdict
            else:
                read.verdicts[pair, judge] = verdict._replace(key="")
    return importing.add(ledger, read, lost)


def document_notes(ledger: Ledger, verdicts: Verdicts) -> Iterator[str]:
    """Notes on the grades whose document has changed, was never here, or was not found."""
    labels: dict[str, dict[str, str]] = {CHANGED: {}, MISSING: {}, "lost": {}}
    for pair, given in verdicts.items():
        for verdict in given.values():
            if verdict.doubt and verdict.grade is not None and ledger.tracker:
                entry = ledger.tracker.documents[verdict.key]
                # An id that was made up tells the user nothing.
                lacks_id = ledger.snapshot.lacks_id(entry.document, entry.fingerprint)
                kind = "lost" if verdict.doubt == MISSING and entry.fingerprint else verdict.doubt
                labels[kind][pair[1]] = f"“{entry.title}”" if lacks_id and entry.title else pair[1]
    if ids := list(labels[CHANGED].values()):
        yield ngettext(
            "document {ids} has changed since it was graded",
            "{n} documents have changed since they were graded: {ids}",
            len(ids),
            ids=first_few(ids),
        )
    if ids := list(labels[MISSING].values()):
        yield ngettext(
            "graded document {ids} is not in the collection, and counts as missed",
            "{n} graded documents are not in the collection, and count as missed: {ids}",
            len(ids),
            ids=first_few(ids),
        )
    if ids := list(labels["lost"].values()):
        yield ngettext(
            "graded document {ids} was not found, so its grades are set aside; "
            "`tui-ir judgments relink` attaches them",
            "{n} graded documents were not found, so their grades are set aside: {ids}; "
            "`tui-ir judgments relink` attaches them",
            len(ids),
            ids=first_few(ids),
        )
