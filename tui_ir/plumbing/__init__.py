"""What any program needs: folders, preferences, progress and optional libraries."""
