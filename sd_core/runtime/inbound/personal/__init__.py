"""The commands that are about a person or a chat, and not about a game."""
