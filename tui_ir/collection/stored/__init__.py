"""An index that is kept in a folder and changed a few documents at a time."""
