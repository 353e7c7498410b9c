"""Decks: what they may hold, how they are checked, and when they are read."""
