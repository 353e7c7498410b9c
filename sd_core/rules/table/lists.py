"""What the lists of notes, of lines and of the cast have in common."""

from sd_core.api import Entry, Event, Reader, Refusal, Step
from sd_core.text.spelling import read_number


def number_to_remove(step: Step, text: str) -> int | None:
    """Reads `remove 2`. Any other text, such as `remove the body`, is for the list itself."""
    reader = Reader(text[:100])
    is_removal = step.vocabulary.means(reader.take().key, "remove")
    return read_number(reader.rest().lstrip("#")) if is_removal else None


def private_history(step: Step, *kinds: type[Event]) -> list[Entry]:
    """What the sender may read, wherever they are. In a room, it must not be shown."""
    was_private, step.private = step.private, True
    entries = list(step.history(*kinds))
    step.private = was_private
    return entries


def require_at_most(characters: int, text: str) -> None:
    if len(text) > characters:
        raise Refusal("limit.text", most=characters, length=len(text))
