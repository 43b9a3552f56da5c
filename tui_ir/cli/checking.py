"""`check`: students' output against a reference system."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from tui_ir.cli import output
from tui_ir.cli.opening import opened
from tui_ir.i18n import _
from tui_ir.render.blocks import Block
from tui_ir.render.explanation import full_explanation
from tui_ir.render.numbers import MISSING, formatted
from tui_ir.render.palette import BAD, FAINT, GOOD, KEY, STRONG, ink
from tui_ir.render.table import Cell, Column, Entry, Table
from tui_ir.render.text import paragraphs, plain, span, width_of, wrap
from tui_ir.teaching.marking import checking
from tui_ir.teaching.marking.checking import CheckedFile
from tui_ir.teaching.marking.comparing import Difference

_LEAST_VERDICT_WIDTH = 28


def check(options: Namespace) -> None:
    collection = opened(options)
    with output.showing_progress():
        checked = checking.check(
            collection,
            options.files,
            options.model,
            options.topics,
            options.topics_as,
            options.solution,
        )
    if options.json:
        output.show_json({"submissions": list(map(_json, checked))})
    elif options.format:
        output.show([_sheet(checked)], options.format)
    elif len(checked) == 1:
        output.show(_one(checked[0], output.text_width()))
    else:
        summary = _(
            "{n} of {all} agree with {system}. Check one file alone to see our arithmetic.",
            n=sum(one.agrees for one in checked),
            all=len(checked),
            system=collection.system(options.model),
        )
        table = _overview(checked, output.table_width())
        output.show([table, [], *paragraphs([summary], output.text_width())])


def _json(one: CheckedFile) -> dict[str, object]:
    kept = {key: value for key, value in vars(one).items() if key not in ("explanation", "working")}
    return kept | {"first_difference": one.first_difference and one.first_difference._asdict()}


def _number(value: float) -> str:
    return formatted(value, ".6g")


def _side_by_side(difference: Difference) -> str:
    """A document that is out of place may have the right score, which would tell nothing."""
    if difference.expected:
        return f"{difference.id} / {difference.expected}"
    theirs = MISSING if difference.theirs is None else _number(difference.theirs)
    return f"{theirs} / {_number(difference.ours)}"


def _place(difference: Difference) -> str:
    if difference.topic is None:
        return _("“{term}” in {id}", term=difference.term, id=difference.id)
    return _("topic {topic}, rank {rank}", topic=difference.topic, rank=difference.rank)


def _extent(one: CheckedFile) -> str:
    if one.kind == "run":
        return _("topics: {n:,}; depth: {depth:,}", n=one.compared, depth=one.depth)
    return _("terms: {n:,}", n=one.compared) if one.kind else ""


def _verdict(one: CheckedFile) -> Cell:
    return Cell(one.verdict, GOOD if one.agrees else KEY if one.is_named else BAD)


def _names(checked: Sequence[CheckedFile]) -> list[str]:
    """The files' paths, less the folder that holds them all."""
    paths = [Path(one.file).absolute() for one in checked]
    shared = os.path.commonpath([path.parent for path in paths])
    return [str(path.relative_to(shared)) for path in paths]


def _overview(checked: Sequence[CheckedFile], width: int | None) -> Table:
    """A verdict that does not fit goes on in the rows below."""
    columns = [
        Column(_("file"), text=True, least=16),
        Column(_("first difference"), text=True, least=18, optional=1),
        Column(" / ".join([_("theirs"), _("ours")]), optional=1),
        Column(_("verdict"), text=True, least=_LEAST_VERDICT_WIDTH),
    ]
    rows: list[list[Entry]] = []
    for name, one in zip(_names(checked), checked, strict=True):
        place = ["", ""]
        if found := one.first_difference:
            place = [_place(found), _side_by_side(found)]
        rows.append([name, *place])
    used = width_of(Table(columns[:-1], rows).lines(None)[0]) + 2
    room = max(width - used, _LEAST_VERDICT_WIDTH) if width else 10_000
    wrapped: list[list[Entry]] = []
    for row, one in zip(rows, checked, strict=True):
        verdict = f"{one.verdict} ({'; '.join(one.remarks)})" if one.remarks else one.verdict
        for n, line in enumerate(wrap(span(verdict), room)):
            blank: list[Entry] = [""] * len(row)
            wrapped.append([*(blank if n else row), _verdict(one)._replace(value=plain(line))])
    return Table(columns, wrapped)


def _sheet(checked: Sequence[CheckedFile]) -> Table:
    titles = [_("file"), _("agrees"), _("verdict"), _("remarks"), _("first difference")]
    titles.append(" / ".join([_("theirs"), _("ours")]))
    rows: list[list[Entry]] = []
    for name, one in zip(_names(checked), checked, strict=True):
        found = one.first_difference
        place = [_place(found), _side_by_side(found)] if found else ["", ""]
        # A file that could not be read is neither right nor wrong.
        mark = int(one.agrees) if one.kind else ""
        rows.append([name, mark, one.verdict, "; ".join(one.remarks), *place])
    return Table([Column(title, text=True) for title in titles], rows)


def _one(one: CheckedFile, width: int) -> list[Block]:
    verdict = span(f"{Path(one.file).name}: ", STRONG) + span(one.verdict, _verdict(one).style)
    remarks = "; ".join([_extent(one), *one.remarks])
    blocks: list[Block] = [*wrap(verdict, width), *paragraphs([remarks], width, FAINT)]
    if not (found := one.first_difference):
        return blocks
    if one.computes:
        blocks += wrap(span(_("It computes {spec}", spec=one.computes)), width)
    said = [_("First difference: {place}.", place=_place(found))]
    numbers = {"id": found.id, "ours": _number(found.ours)}
    if found.theirs is not None and not found.expected:
        text = _("For document {id} they have {theirs}, and we have {ours}.")
        said.append(text.format(theirs=_number(found.theirs), **numbers))
    if found.expected:
        text = _("Document {expected} belongs there, above {id}, which scores {ours}.")
        said.append(text.format(expected=found.expected, **numbers))
    blocks += [[], *paragraphs([" ".join(said)], width), []]
    if not one.explanation:
        lines = [found.arithmetic, *one.working]
        return [*blocks, *(line for text in lines for line in wrap(span(text), width))]
    inks = {row.label: ink(n) for n, row in enumerate(one.explanation.rows)}
    return [*blocks, *full_explanation(one.explanation, inks, width)]
