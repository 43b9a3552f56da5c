"""The tab that plays a step-through."""
