"""Boolean retrieval: a document matches or it does not, and every match scores the same."""

from tui_ir.engine.models.model import Formula, Model
from tui_ir.engine.scoring.formula import ONE, Factor
from tui_ir.i18n import _

MODEL = Model(
    "boolean",
    _("the matching set, unranked; words side by side mean AND"),
    (),
    lambda: Formula(part=Factor("(match)", ONE)),
    ranked=False,
)
