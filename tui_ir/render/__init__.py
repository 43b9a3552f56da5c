"""Pure functions from values to styled lines, shared by the command line and the explorer."""
