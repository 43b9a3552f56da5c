"""The retrieval models. A new one is a module with a `MODEL`, listed in `registry.py`."""
