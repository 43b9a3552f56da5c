"""Measures, curves, comparisons and experiments: how good rankings are, given qrels."""
