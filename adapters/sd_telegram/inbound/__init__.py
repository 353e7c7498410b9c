"""Turns Telegram's updates into the core's inputs: `polling`, then `router`, then a handler."""
