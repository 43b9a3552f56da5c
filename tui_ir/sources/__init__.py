"""From what the user names to an index, with its topics and judgments."""
