"""An OpenSearch index as a source. Only `pushing.py` writes to the server."""
