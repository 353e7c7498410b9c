"""Risks: their modifiers, their pools and their odds; and plain dice."""
