"""Textbook algorithms, one step at a time, on the open corpus and the current query."""
