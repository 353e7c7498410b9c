"""Plays whole games with no people and no store, to show what a rule does to them."""
