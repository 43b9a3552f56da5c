"""The inverted index: facts about words and documents, never scores."""
