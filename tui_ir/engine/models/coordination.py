"""Coordination level: Boolean retrieval, relaxed."""

from tui_ir.engine.models.model import Formula, Model
from tui_ir.engine.scoring.formula import ONE
from tui_ir.i18n import _

MODEL = Model(
    "coordination", _("how many of the query's terms occur"), (), lambda: Formula(ONE, ONE)
)
