"""Predicts ratings, ranks items by them, and takes each prediction apart."""

from tui_ir.recommend.recommender import Recommender, open_ratings

__all__ = ["Recommender", "open_ratings"]
