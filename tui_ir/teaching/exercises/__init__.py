"""Small problems to work by hand, made from a seed and solved by the engine."""
