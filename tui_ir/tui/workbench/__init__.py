"""The explorer without its screen: panes draw this and send it commands."""
