"""What the numbered lists of notes and of lines have in common."""

from sd_core.api import Reader, Refusal, Step
from sd_core.text.spelling import read_number


def number_to_remove(step: Step, text: str) -> int | None:
    """Reads `remove 2`. Any other text, such as `remove the body`, is for the list itself."""
    reader = Reader(text[:100])
    is_removal = step.vocabulary.means(reader.take().key, "remove")
    return read_number(reader.rest().lstrip("#")) if is_removal else None


def require_at_most(characters: int, text: str) -> None:
    if len(text) > characters:
        raise Refusal("limit.text", most=characters, length=len(text))
