"""Keyword totals, as a pure function of the reviews that exist now."""
