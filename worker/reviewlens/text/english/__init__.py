"""English text."""
