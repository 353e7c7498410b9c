"""One game as the director sees it: what it remembers, whose turn it is, and which cards fit."""
