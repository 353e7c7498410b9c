"""What people write, and the recap of it."""
