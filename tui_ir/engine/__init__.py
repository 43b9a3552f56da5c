"""Analysis, the index, queries and ranking. Knows neither source files nor the terminal."""
