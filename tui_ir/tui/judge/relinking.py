"""The prompts that attach grades that were set aside."""

from functools import partial

from tui_ir.errors import Error
from tui_ir.i18n import _, ngettext
from tui_ir.judging.relinking import LostDocument
from tui_ir.render.judging import lost_grades_line
from tui_ir.render.palette import FAINT, STRONG
from tui_ir.render.passages import caption
from tui_ir.render.text import plain, span
from tui_ir.tui.dialogs import Prompt, Suggestion
from tui_ir.tui.requests import Change, OpenDialog, Request, Work
from tui_ir.tui.workbench.workbench import Workbench

_CANDIDATES = 8
_CAPTION_WIDTH = 100


def ask_what_to_relink(workbench: Workbench) -> Request:
    """Choose a lost document or, if the source itself was not recognised, where it came from."""
    judgments = workbench.judgments
    if lost := judgments.lost:
        options = [
            (name, span(f"{name}  ", STRONG) + lost_grades_line(d) + span(f"  {d.title}", FAINT))
            for name, d in lost.items()
        ]

        def accept(name: str) -> Request:
            if name not in lost:
                raise Error(_("no graded document is named “{id}”", id=name))
            return Work(
                partial(_candidates, workbench, name), partial(_ask_target, workbench, lost[name])
            )

        title = _("Relink the grades of which document?")
        return OpenDialog(Prompt(title, accept, suggest=partial(_having, options), pick_first=True))
    if judgments.verdicts or not (places := judgments.other_sources()):
        raise Error(_("no grade is set aside"))

    def copy(place: str) -> Request:
        count = judgments.relink_source(place).added
        note = ngettext(
            "added {n} judgment to {path}",
            "added {n} judgments to {path}",
            count,
            path=judgments.path,
        )
        return Change().saying(note)

    suggest = partial(_having, [(place, span(place)) for place in places])
    return OpenDialog(Prompt(_("Copy the grades of which source?"), copy, suggest=suggest))


def _having(options: list[Suggestion], typed: str) -> list[Suggestion]:
    return [option for option in options if typed.casefold() in plain(option[1]).casefold()]


def _candidates(workbench: Workbench, name: str) -> list[Suggestion]:
    """The suggested document, then those that a search for the lost one's words finds."""
    collection, judgments = workbench.collection, workbench.judgments
    searcher = collection.searcher(collection.baselines[0])
    hits = searcher.search(judgments.last_seen(name).words, _CANDIDATES, True)[:_CANDIDATES]
    ids = [*filter(None, [judgments.suggest_links().get(name)]), *(hit.id for hit in hits)]
    workbench.fetch(ids)
    index = collection.index
    return [
        (id, span(f"{id}  ", STRONG) + caption(index, index.doc_of(id), _CAPTION_WIDTH))
        for id in dict.fromkeys(ids)
    ]


def _ask_target(workbench: Workbench, lost: LostDocument, options: list[Suggestion]) -> Request:
    def check(id: str) -> None:
        workbench.fetch(filter(None, [id]))

    def accept(id: str) -> Request:
        pair = (next(iter(lost.grades)), id)
        workbench.grader.relink(lost.name, id or None, pair)
        if not id:
            return Change().saying(_("withdrew the grades of {old}", old=lost.name))
        note = _("the grades of {old} are now on {new}", old=lost.name, new=id)
        return Change(judging=pair).saying(note)

    def suggest(typed: str) -> list[Suggestion]:
        withdrawal = ("", span(_("None: withdraw its grades"), FAINT))
        return (
            [(typed, span(typed, STRONG)), *_having(options, typed)]
            if typed
            else [*options, withdrawal]
        )

    title = _(
        "Which document is “{title}” now? Choose, or type its id", title=lost.title or lost.name
    )
    return OpenDialog(Prompt(title, accept, suggest=suggest, pick_first=True, check=check))
