"""The explorer without its screen: its state, and all that is computed from a state."""
