"""Runs one command, message or deadline on a draft of the campaign."""
