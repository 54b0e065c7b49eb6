"""Shares out a model's score among words."""
