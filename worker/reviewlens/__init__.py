"""Show why each review is positive or negative."""
