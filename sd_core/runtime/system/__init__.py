"""Small wrappers around the operating system."""
