"""Predicts ratings, chooses what to show, and takes each prediction apart."""

from tui_ir.recommend.recommender import Recommender, open_ratings

__all__ = ["Recommender", "open_ratings"]
