"""From a query and a model to scores, and from a score back to its parts."""
