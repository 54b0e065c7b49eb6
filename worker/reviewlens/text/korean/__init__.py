"""Korean text."""
