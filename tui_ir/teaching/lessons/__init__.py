"""Lessons: plain text files that set up the explorer, step by step."""
