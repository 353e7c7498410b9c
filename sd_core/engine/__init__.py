"""Runs one step, purely: state, dice and time are handed in, and a result is handed back."""
