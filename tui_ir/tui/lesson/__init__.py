"""Plays and records lessons. Only `bar.py` and `recording.py` need a screen."""
