"""Saving a fitted model, and applying it to new files."""
