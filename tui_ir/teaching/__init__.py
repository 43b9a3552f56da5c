"""Step-throughs and lessons, with no terminal."""
