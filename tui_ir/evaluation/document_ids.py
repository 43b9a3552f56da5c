"""Finds the collection's documents under the ids that qrels and runs give them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from unicodedata import normalize
from urllib.parse import unquote

from tui_ir.engine import Documents
from tui_ir.engine.index import Index
from tui_ir.errors import SourceError
from tui_ir.i18n import _, ngettext
from tui_ir.plumbing.wording import first_few
from tui_ir.reading.benchmark import Benchmark
from tui_ir.reading.formats.qrels import Qrels

_FILE_ENDING = re.compile(r"\.[A-Za-z]\w{0,7}(\.gz)?$")


def own_ids(written: Iterable[str], index: Documents) -> dict[str, str]:
    """The written ids that the index spells otherwise, each as the index has it.

    A TREC file must write `my notes.txt` as `my%20notes.txt`, CACM's pads 756 to `0756`, macOS
    writes accents apart from their letters, and a file may be named without folder or ending.
    """
    ids = set(written)
    spellings = {id: _spellings(id) for id in ids if _may_be_respelled([id])}
    index.expect(chain.from_iterable(spellings.values()))
    own = {
        id: next((known for known in spelled if index.find(known) is not None), id)
        for id, spelled in spellings.items()
    }
    if isinstance(index, Index) and _holds_files(index):
        unknown = {unquote(id): id for id in ids if index.find(own.get(id, id)) is None}
        own |= {unknown[name]: id for name, id in _files_called(set(unknown), index).items()}
    return {id: known for id, known in own.items() if id != known}


def _may_be_respelled(ids: Iterable[str]) -> bool:
    lines = "\n" + "\n".join(ids)
    return "%" in lines or "\n0" in lines or not lines.isascii()


def _spellings(id: str) -> list[str]:
    text = unquote(id)
    accented = normalize("NFC", text), normalize("NFD", text)
    return list(dict.fromkeys([id, text, *accented, _unpadded(id)]))


def _unpadded(id: str) -> str:
    return (id.lstrip("0") or "0") if id.isdigit() else id


def _holds_files(index: Index) -> bool:
    ends = (index.id_of(0), index.id_of(index.size - 1)) if index.size else ()
    return any("/" in id or _FILE_ENDING.search(id) for id in ends)


def _files_called(names: set[str], index: Index) -> dict[str, str]:
    """The file that each name stands for: `a`, `a.txt` and `docs/a` may all be `docs/a.txt`."""
    candidates: dict[str, list[str]] = {}
    for id in index.ids if names else ():
        parts = id.split("/")
        tails = {"/".join(parts[start:]) for start in range(len(parts))}
        for name in names & {*tails, *(_FILE_ENDING.sub("", tail) for tail in tails)}:
            candidates.setdefault(name, []).append(id)
    for name, ids in candidates.items():
        if len(ids) > 1:
            cause = _("“{name}” could be any of the documents {ids}; write its whole id")
            raise SourceError(cause.format(name=name, ids=first_few(ids)))
    return {name: ids[0] for name, ids in candidates.items()}


def fitted_to(index: Documents, benchmark: Benchmark) -> Benchmark:
    """The benchmark with the index's own ids, and no document to leave out that is not there."""
    topics = benchmark.topics.values()
    index.expect([topic.left_out for topic in topics if topic.left_out])
    found = {t.id for t in topics if t.left_out and index.find(t.left_out) is not None}
    if found:
        benchmark.notes.append(
            ngettext(
                "as in BEIR, the document with a topic's own id is left out, for {n} topic",
                "as in BEIR, the document with a topic's own id is left out, for {n} topics",
                len(found),
            )
        )
    return replace(
        benchmark,
        topics={t.id: t if t.id in found else replace(t, left_out="") for t in topics},
        qrels=with_own_ids(benchmark.qrels, index, benchmark.notes),
    )


def with_own_ids(qrels: Qrels, index: Documents, notes: list[str]) -> Qrels:
    return _respelled(qrels, own_ids(chain.from_iterable(qrels.values()), index), notes)


def with_ids_of_run(qrels: Qrels, results: dict[str, list[str]], notes: list[str]) -> Qrels:
    """With no index to ask, a judged id is the one listed id that is another spelling of it."""
    if not any(map(_may_be_respelled, chain(qrels.values(), results.values()))):
        return qrels
    judged, listed = set(chain(*qrels.values())), set(chain(*results.values()))
    alike: dict[str, list[str]] = {}
    for id in chain(judged, listed):
        alike.setdefault(normalize("NFC", _unpadded(unquote(id))), []).append(id)
    # Where either file has two spellings, they are two documents.
    pairs = (ids for ids in alike.values() if len(ids) == 2 and ids[0] != ids[1])
    own = {old: new for old, new in pairs if old not in listed and new not in judged}
    return _respelled(qrels, own, notes)


def _respelled(qrels: Qrels, own: dict[str, str], notes: list[str]) -> Qrels:
    if old := min((id for id in own if unquote(own[id]) != unquote(id)), default=None):
        message = _("document {old} of the qrels is taken as document {new}, and so on")
        notes.append(message.format(old=old, new=own[old]))
    return {
        topic: {own.get(id, id): grade for id, grade in grades.items()}
        for topic, grades in qrels.items()
    }


def results_with_own_ids(results: dict[str, list[str]], index: Documents) -> dict[str, list[str]]:
    own = own_ids(chain.from_iterable(results.values()), index)
    return {topic: [own.get(id, id) for id in ids] for topic, ids in results.items()}
