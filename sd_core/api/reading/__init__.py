"""Reads what people type: its words, whom it names, who acts in it, and what is an aside."""
