"""From topics or run files to reports and sweeps."""
