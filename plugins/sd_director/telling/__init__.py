"""The story from its first scene to its book. `flow` leads."""
