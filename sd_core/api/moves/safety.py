"""What the table has asked to keep out of the game. It holds no names."""

from msgspec import Struct

from sd_core.api.step import Step
from sd_core.api.variant import Slot


class Safety(Struct):
    lines: dict[int, str] = {}
    """By number. A number is never used twice, so an old button cannot remove another line."""
    lines_drawn: int = 0
    halted: bool = False
    """`/x` has stopped the clock, and nobody has resumed it."""


SAFETY = Slot("table.safety", Safety, lasting=True)


def kept_out(step: Step) -> list[str]:
    """The table's `/lines`."""
    return list(step.slot(SAFETY).lines.values())
