"""What knows nothing of search: folders, workers, progress, and the text of SPECs and numbers."""
