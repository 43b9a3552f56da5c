"""Numbers, dates and booleans as people write them, in files and in queries."""
