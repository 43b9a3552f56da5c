"""The explorer: one module a pane, and `app.py` to wire them."""
