"""Pools systems' results for judging, and divides a pool among a class."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tui_ir.collection.base import Collection
from tui_ir.collection.systems import Spec
from tui_ir.errors import SettingError, SourceError
from tui_ir.evaluation.answering import answer
from tui_ir.evaluation.document_ids import own_ids
from tui_ir.evaluation.experiment import Contender
from tui_ir.i18n import _
from tui_ir.judging.exchange import sheet_text
from tui_ir.judging.judgments import Judgments
from tui_ir.judging.pool import divide, pool
from tui_ir.judging.verdict import Pair
from tui_ir.plumbing.folders import PathLike
from tui_ir.plumbing.progress import with_progress
from tui_ir.plumbing.saving import save
from tui_ir.reading.formats import files
from tui_ir.reading.formats.columns import escape_id
from tui_ir.reading.formats.runs import Run
from tui_ir.reading.formats.topics import Topic


@dataclass(frozen=True)
class Pooling:
    """How many of each system's results are pooled, and the seed of their blind order."""

    depth: int = 10
    seed: int = 0

    def summary(self, systems: Sequence[Contender]) -> str:
        names = " · ".join(map(str, systems))
        return _("pool: top {depth} of {systems}", depth=self.depth, systems=names)


def pooled_pairs(
    collection: Collection,
    topics: Sequence[Topic],
    systems: Sequence[Contender],
    pooling: Pooling,
    judgments: Judgments | None = None,
) -> list[Pair]:
    """A system with `from=grades` adds the documents that it learns from, and its best others."""
    index = collection.index
    learners = [s for s in systems if not isinstance(s, Run) and s.learns_from_grades]
    log = (judgments or collection.judgments()) if learners else None

    def top(system: Contender, topic: Topic) -> list[str]:
        if not isinstance(system, Run):
            seen = log.grades_for(topic.query) if log and system in learners else {}
            searcher = collection.searcher(system)
            ranking = answer(searcher, topic, pooling.depth, collection.grades_by_doc(seen))
            return [*seen, *(hit.id for hit in ranking[: pooling.depth])]
        ids = system.results.get(topic.id) or system.results.get(escape_id(topic.id), [])
        respelled = own_ids(ids[: pooling.depth], index)
        own = [respelled.get(id, id) for id in ids[: pooling.depth]]
        index.expect(own)
        return [id for id in own if index.find(id) is not None]

    pairs = []
    for topic in with_progress(topics, _("Pooling")):
        tops = [top(system, topic) for system in systems]
        pairs += [(topic.id, id) for id in pool(topic.id, tops, pooling.seed)]
    return pairs


def assign(
    collection: Collection,
    judges: Iterable[str],
    folder: PathLike,
    overlap: float = 2,
    systems: Iterable[Spec | Run] = (),
    depth: int = 10,
    seed: int = 0,
    judgments: Judgments | None = None,
) -> dict[str, list[Pair]]:
    """Divide a pool, write each judge's sheet in `folder`, and give each one's pairs.

    Each pair goes to `overlap` judges: with 1.2, one pair in five has a second. The topics are
    those of `judgments`, or else the collection's and the user's own.
    """
    if depth < 1:
        raise SettingError(_("the depth must be 1 or more"))
    log = judgments or collection.judgments()
    if not log.topics:
        cause = _("it has no topics; grade a result in the explorer, or name --topics")
        raise SourceError.at(collection.name, None, cause)
    pooled = [s if isinstance(s, Run) else collection.system(s) for s in systems]
    pooled = pooled or [*dict.fromkeys([collection.default_system, *collection.baselines])]
    pairs = pooled_pairs(collection, list(log.topics.values()), pooled, Pooling(depth, seed), log)
    shares, place = divide(pairs, judges, overlap, seed), Path(folder).expanduser()
    sheets = {judge: place / f"{judge}.csv" for judge in shares}
    for judge, path in sheets.items():
        if re.search(r'^\.|[\\/:*?"<>|]', judge):
            raise SettingError(_("“{name}” cannot be the name of a file", name=judge))
        if path.exists():
            raise SourceError.at(path, None, _("it may hold grades, so it is not replaced"))
    with files.reading(place):
        place.mkdir(parents=True, exist_ok=True)
    for judge, path in sheets.items():
        save(path, sheet_text(shares[judge], judge, log.topics, log.snapshot), replace=False)
    return shares
