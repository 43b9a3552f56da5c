"""Adds what is on the screen to a lesson's file, as a step."""

from functools import partial
from pathlib import Path

from tui_ir.collection.local import with_postings
from tui_ir.engine import System
from tui_ir.errors import Error
from tui_ir.i18n import _
from tui_ir.plumbing import folders
from tui_ir.reading.formats import files
from tui_ir.reading.named_files import name_within, with_files
from tui_ir.teaching.lessons.script import read_lesson, step_text
from tui_ir.tui.dialogs import Prompt
from tui_ir.tui.lesson.scene import Scene, settings_of
from tui_ir.tui.requests import OpenDialog, Request, Say
from tui_ir.tui.workbench.workbench import Workbench


def _step_settings(workbench: Workbench, scene: Scene, folder: Path) -> dict[str, str]:
    """The settings that bring a scene back, in a lesson that is kept in `folder`."""
    collection = with_postings(workbench.collection, _("lessons"))
    if not (source := collection.source.location):
        raise Error(_("a lesson needs a source that is a file or a folder"))
    is_bundled = Path(source) in (path.resolve() for path in folders.bundled_corpora().values())
    has_name = is_bundled or collection.source.layout.dataset

    def spec_of(system: System) -> str:
        return with_files(str(collection.storable(system)), partial(name_within, folder))

    name = collection.name if has_name else name_within(folder, source)
    return {"source": name, **settings_of(scene, workbench, spec_of)}


class Recorder:
    """Asks for a lesson's file and a caption. It offers the same file again the next time."""

    def __init__(self) -> None:
        self._file_name = "lesson.txt"

    def ask(self, workbench: Workbench, scene: Scene) -> Request:
        with_postings(workbench.collection, _("lessons"))

        def ask_caption(name: str) -> Request:
            path = Path(name.strip()).expanduser()
            # Reading the file first makes sure that a step is only ever added to a lesson.
            number = len(read_lesson(path).steps) + 1 if path.exists() else 1
            self._file_name = name.strip()

            def add_step(caption: str) -> Request:
                settings = _step_settings(workbench, scene, path.parent)
                _append(path, step_text(_("Step {n}", n=number), settings, caption))
                return Say(_("step {n} is in {path}", n=number, path=path.resolve()))

            hint = _("Figures such as {matches}, {score} or {AP} are filled in when it plays.")
            return OpenDialog(Prompt(_("The step's caption"), add_step, hint=hint))

        title = _("Record this view in the lesson")
        hint = _("A new file, or a lesson to add the step to.")
        return OpenDialog(Prompt(title, ask_caption, self._file_name, hint=hint))


def _append(path: Path, step: str) -> None:
    """The file is written anew, since the lecturer's editor may have used another encoding."""
    before = files.read_text(path) if path.exists() else f"# {path.stem}\n"
    with files.reading(path):
        draft = path.with_name(f".{path.name}.partial")
        draft.write_text(f"{before.rstrip()}\n\n{step}", "utf-8")
        draft.replace(path)
