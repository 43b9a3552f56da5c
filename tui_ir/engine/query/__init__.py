"""From a typed query to the terms that score and the documents that are eligible."""
