"""The commands `/undo` and `/amend`, and their hooks."""

from sd_core.engine.commands.corrections.undoing import DEEPEST_UNDO, after, offers, undo

# isort: split
# `/help` lists commands in the order of these imports.
from sd_core.engine.commands.corrections.amending import amend

__all__ = ["DEEPEST_UNDO", "after", "amend", "offers", "undo"]
