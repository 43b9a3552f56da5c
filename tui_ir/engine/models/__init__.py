"""The retrieval models. A new one is a module with a `MODEL`, listed in `registry.py`."""

from tui_ir.engine.models import bim
from tui_ir.engine.models.dense import DenseScorer
from tui_ir.engine.models.feedback import Rewriting
from tui_ir.engine.models.fusion import FusedScorer
from tui_ir.engine.models.lsa import LatentScorer
from tui_ir.engine.models.model import Model
from tui_ir.engine.models.pagerank import DAMPING
from tui_ir.engine.models.registry import MODELS
from tui_ir.engine.models.tfidf import in_short, in_words, smart_weight
from tui_ir.engine.vectors.space import CosineScorer

__all__ = [
    "DAMPING",
    "MODELS",
    "CosineScorer",
    "DenseScorer",
    "FusedScorer",
    "LatentScorer",
    "Model",
    "Rewriting",
    "bim",
    "in_short",
    "in_words",
    "smart_weight",
]
