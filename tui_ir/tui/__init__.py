"""The explorer. Data goes round one loop:

1. `keyboard.py` takes one key at a time, and runs its action on a pane, its tab or the app.
2. The action sends a request (`requests.py`), which `app.py` carries out on the workbench's state.
3. The tab prepares a view of the new state, off the screen's thread, and its panes draw that view.
"""
