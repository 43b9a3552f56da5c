"""Measures and curves. Knows ranks and grades, never the index."""
