"""`/undo` and `/amend`."""

DEEPEST_UNDO = 20
