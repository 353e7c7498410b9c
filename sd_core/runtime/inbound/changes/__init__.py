"""Edits and reactions, and people and the bot coming and going."""
