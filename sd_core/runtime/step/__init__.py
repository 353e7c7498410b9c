"""Runs the engine on a stored campaign, stores the result, and queues the replies."""
