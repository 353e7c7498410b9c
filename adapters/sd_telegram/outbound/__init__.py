"""Turns the core's parcels and boards into Bot API calls."""
