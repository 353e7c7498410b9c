"""What expires, and what follows damage or a restore."""
