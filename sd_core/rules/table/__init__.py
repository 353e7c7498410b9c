"""The people at the table."""
