"""Boolean retrieval: a document matches or it does not, and every match scores the same."""

from tui_ir.engine.models.model import Model
from tui_ir.engine.scoring.formula import ONE, Factor, Formula
from tui_ir.i18n import N_

MODEL = Model(
    "boolean",
    N_("the matching set, unranked; words side by side mean AND"),
    (),
    lambda: Formula(ONE, part=Factor("(match)", ONE)),
    ranked=False,
)
