"""The recommender: a rating matrix to edit, and its predictions taken apart."""
