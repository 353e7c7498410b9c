"""Where a survivor comes from: the journal that they joined with, or what has replaced it."""

from sd_core.api import TABLE, Ask, Joined, Report, Step, command, phrase
from sd_core.api.events import BackgroundWritten
from sd_core.api.words import formatted
from sd_core.rules.table.lists import require_at_most

_LONGEST_BACKGROUND = 2000


@command(
    "fix background",
    "TEXT|none",
    prose=True,
    examples=["/fix background Once a bike courier."],
)
def fix_background(step: Step, text: str) -> None:
    survivor = step.active()
    if not text:
        raise Ask(phrase("background.what", name=survivor), completes="/fix background")
    require_at_most(_LONGEST_BACKGROUND, text)
    if step.vocabulary.means(text, "none"):
        text, words = "", phrase("background.gone", name=survivor)
    else:
        words = phrase("background.written", name=survivor, text=formatted(step.as_typed(text)))
    step.emit(BackgroundWritten(survivor.id, text), Report(words), to=TABLE, lasting=True)


def background(step: Step, survivor: int) -> tuple[str, tuple[str, ...]]:
    """Its text, and the spoilers in it."""
    for entry in step.history(Joined, BackgroundWritten):
        if entry.fields["survivor"] == survivor:
            return entry.fields.get("journal") or entry.fields.get("text", ""), entry.spoilers
    return "", ()
