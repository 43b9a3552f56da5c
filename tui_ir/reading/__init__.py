"""From a path to its documents, topics, qrels and runs."""
