"""The retrieval models. A new one is a module with a `MODEL`, listed in `registry.py`."""

from tui_ir.engine.models.bim import RELEVANCE_WEIGHT
from tui_ir.engine.models.dense import DenseScorer
from tui_ir.engine.models.feedback import Rewriting
from tui_ir.engine.models.fusion import FusedScorer
from tui_ir.engine.models.lsa import LatentScorer
from tui_ir.engine.models.model import Model
from tui_ir.engine.models.pagerank import DAMPING
from tui_ir.engine.models.registry import MODELS
from tui_ir.engine.models.tfidf import document_weight, in_short, in_words
from tui_ir.engine.vectors.space import CosineScorer

__all__ = [
    "DAMPING",
    "MODELS",
    "RELEVANCE_WEIGHT",
    "CosineScorer",
    "DenseScorer",
    "FusedScorer",
    "LatentScorer",
    "Model",
    "Rewriting",
    "document_weight",
    "in_short",
    "in_words",
]
