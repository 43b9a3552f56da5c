"""A search engine you can see through.

>>> import tui_ir
>>> ranking = tui_ir.open(["the sun and the sea", "bread"]).search("sun")
>>> ranking[0].id
'0'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tui_ir.errors import Error, NotFound, QueryError, ServerError, SettingError, SourceError
from tui_ir.plumbing import notebooks

if TYPE_CHECKING:
    from tui_ir.collection.base import Collection
    from tui_ir.collection.opening import open, push
    from tui_ir.collection.pooling import assign
    from tui_ir.collection.stored.session import write
    from tui_ir.collection.systems import fuse, rerank
    from tui_ir.engine import Hit, Number, Ranking, System
    from tui_ir.engine.models import Model
    from tui_ir.engine.query import Prose
    from tui_ir.engine.scoring import Explanation
    from tui_ir.evaluation.checks import failed_checks
    from tui_ir.evaluation.comparison import compare
    from tui_ir.evaluation.exercises import evaluate_counts, evaluate_pattern
    from tui_ir.evaluation.run_files import evaluate_runs, read_runs
    from tui_ir.recommend import open_ratings
    from tui_ir.render.plot_files import plot, save_plot
    from tui_ir.teaching.exercises.worksheet import exercise
    from tui_ir.teaching.marking.checking import check
    from tui_ir.tui.lesson_page import lesson_page

__version__ = "0.2.0"
__all__ = [
    "Collection",
    "Error",
    "Explanation",
    "Hit",
    "Model",
    "NotFound",
    "Number",
    "Prose",
    "QueryError",
    "Ranking",
    "ServerError",
    "SettingError",
    "SourceError",
    "System",
    "assign",
    "check",
    "compare",
    "evaluate_counts",
    "evaluate_pattern",
    "evaluate_runs",
    "exercise",
    "failed_checks",
    "fuse",
    "lesson_page",
    "open",
    "open_ratings",
    "plot",
    "push",
    "read_runs",
    "rerank",
    "save_plot",
    "write",
]

# Imported on first use, so that `tui-ir --help` does not wait for NumPy.
_HOMES = {
    "Collection": "collection.base",
    "open": "collection.opening",
    "push": "collection.opening",
    "fuse": "collection.systems",
    "rerank": "collection.systems",
    "Explanation": "engine.scoring.explanation",
    "Hit": "engine.ranking",
    "Model": "engine.models.model",
    "Number": "engine.parameters",
    "Prose": "engine.query.parser",
    "Ranking": "engine.ranking",
    "System": "engine.system",
    "assign": "collection.pooling",
    "check": "teaching.marking.checking",
    "compare": "evaluation.comparison",
    "evaluate_counts": "evaluation.exercises",
    "evaluate_pattern": "evaluation.exercises",
    "evaluate_runs": "evaluation.run_files",
    "exercise": "teaching.exercises.worksheet",
    "failed_checks": "evaluation.checks",
    "lesson_page": "tui.lesson_page",
    "open_ratings": "recommend",
    "plot": "render.plot_files",
    "read_runs": "evaluation.run_files",
    "save_plot": "render.plot_files",
    "write": "collection.stored.session",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tui_ir' has no attribute {name!r}")
    return getattr(import_module(f"tui_ir.{_HOMES[name]}"), name)


def _notebook_writers() -> notebooks.NotebookWriters:
    from tui_ir.render import notebook

    return notebook


notebooks.Displayable.writers = _notebook_writers
