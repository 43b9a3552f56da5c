"""The retrieval models. A new one is a module with a `MODEL`, and its name in this list."""

from tui_ir.engine.models import bm25, boolean, tfidf

MODELS = {module.MODEL.name: module.MODEL for module in (bm25, tfidf, boolean)}
