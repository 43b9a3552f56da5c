"""The explorer. Data goes round one loop:

1. `keyboard.py` takes one key at a time, and runs its action on a pane, its tab or `app.py`.
2. The action sends a request (`requests.py`), which `window.py` carries out on the state.
3. The tab prepares a view of the new state, off the screen's thread, and its panes draw that view.

A tab is a folder: `view.py` computes, a module for each pane draws, and `tab.py` lays them out.
"""
