"""The Judge tab."""
