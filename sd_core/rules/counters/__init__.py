"""The counters that rules and decks add, and the words for their conditions and effects."""
