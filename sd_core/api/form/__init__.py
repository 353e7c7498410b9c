"""Rules that are written as data: the conditions and effects of house rules and decks."""
