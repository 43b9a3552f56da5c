"""The Python interface: what any collection can do, and one that we index ourselves."""
