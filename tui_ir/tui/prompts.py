"""The dialogs that more than one tab opens. Each function gives the request that opens one."""

from collections.abc import Callable
from functools import partial

from tui_ir.collection import opening
from tui_ir.collection.base import Collection
from tui_ir.collection.local import with_postings
from tui_ir.engine import System
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.plumbing.specs import TypedSpec
from tui_ir.plumbing.urls import is_url, refuse_password
from tui_ir.reading.formats.topics import Topic
from tui_ir.reading.layout import locate
from tui_ir.reading.manifest import MANIFEST_NAME
from tui_ir.render.blocks import Block
from tui_ir.render.overview import overview_blocks
from tui_ir.render.text import paragraphs
from tui_ir.tui import suggestions
from tui_ir.tui.dialogs import Prompt, open_sheet
from tui_ir.tui.requests import Change, Errand, OpenDialog, Request, Say, SwitchSource
from tui_ir.tui.workbench.workbench import Workbench


def ask_system(
    collection: Collection, title: str, spec: str, use: Callable[[System], Request], first: str
) -> Request:
    """The line begins as `spec`. On an empty line, Enter takes `first`."""

    def chosen(spec: str) -> System:
        return collection.searcher(TypedSpec(spec)).system

    def accept(spec: str) -> Request:
        return use(chosen(spec))

    suggest = partial(suggestions.models, collection, first)
    return OpenDialog(Prompt(title, accept, spec, suggest=suggest, pick_first=True, check=chosen))


def ask_current_system(workbench: Workbench) -> Request:
    title = _("Model, such as bm25:k1=1.5,stemmer=none")
    if not workbench.collection.has_postings:
        title = _("Model, such as opensearch:template=FILE")
    spec = str(workbench.collection.in_full(workbench.state.system))
    return ask_system(workbench.collection, title, spec, lambda system: Change(system=system), spec)


def ask_to_save_system(workbench: Workbench) -> Request:
    """The user's grades go into the folder too, since the system's figures rest on them."""
    collection = with_postings(workbench.collection, MANIFEST_NAME)
    system, has_grades = workbench.state.system, workbench.judgments.has_grades

    notes: list[str] = []

    def save(name: str) -> None:
        notes.append(_("saved {path}", path=collection.save_system(name.strip(), system)))
        if has_grades:
            try:
                notes.append(f"{collection.save_grades(workbench.judgments)}; {notes[-1]}")
            except Error as error:
                notes.append(_("the system is saved, but not your grades: {why}", why=error))

    title = _("Save this system in collection.toml as")
    hint = _("One of the same name is replaced. Your topics and grades are saved beside it.")
    name = "" if collection.systems else "tuned"
    return OpenDialog(Prompt(title, lambda _name: Say(notes[-1]), name, hint=hint, check=save))


def ask_topic(workbench: Workbench) -> Request:
    def accept(topic_id: str) -> Request:
        if topic_id not in workbench.topics:
            raise Error(_("no topic has these words"))
        workbench.open_topic(topic_id)
        return Change(examined=topic_id, judging=(topic_id, ""))

    suggest = partial(suggestions.topics, workbench.topics)
    return OpenDialog(Prompt(_("Topic"), accept, suggest=suggest, pick_first=True))


def ask_need(workbench: Workbench, topic: Topic) -> Request:
    def accept(need: str) -> Request:
        workbench.judgments.describe(topic, need)
        return Change()

    title = _("The need behind topic {id}", id=topic.id)
    hint = _("It guides the judges, and is never searched.")
    return OpenDialog(Prompt(title, accept, topic.need, hint=hint))


def ask_source(workbench: Workbench) -> Request:
    """The source that is opened is judged by the same judge, into the same log."""
    judgments = workbench.judgments

    def load(source: str) -> Workbench:
        opened = Workbench(opening.open(source), None, judgments.judge, judgments.path)
        opened.results(opened.state)
        return opened

    def accept(source: str) -> Request:
        refuse_password(source)
        if not is_url(source):
            locate(source.strip())
        return Errand(partial(load, source.strip()), SwitchSource)

    title = _("Open a file, a folder, a bundled corpus or a URL")
    return OpenDialog(Prompt(title, accept, suggest=suggestions.sources))


def describe_source(workbench: Workbench, notes: list[str]) -> Request:
    collection, system = workbench.collection, workbench.state.system

    def blocks(width: int) -> list[Block]:
        facts = overview_blocks(collection, system, width)
        skipped = [f"{name}: {why}" for name, why in collection.source.skipped]
        log = _("Your judgments go to {path}", path=workbench.judgments.path)
        remarks = dict.fromkeys([*notes, log, *workbench.notes, *skipped])
        return [*facts, [], *paragraphs(list(remarks), width)]

    return open_sheet(collection.name, blocks)
