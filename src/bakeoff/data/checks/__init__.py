"""What must not be learned from, and what the user should know about a table."""
