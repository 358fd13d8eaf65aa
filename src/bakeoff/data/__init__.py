"""From a file to a checked, encoded table."""
