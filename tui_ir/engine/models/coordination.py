"""Coordination level: Boolean retrieval, relaxed."""

from tui_ir.engine.models.model import Model
from tui_ir.engine.scoring.formula import ONE, Formula
from tui_ir.i18n import N_

MODEL = Model(
    "coordination", N_("how many of the query's terms occur"), (), lambda: Formula(ONE, ONE)
)
