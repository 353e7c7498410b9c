"""The few lines that open a later session."""

from collections.abc import Iterator
from itertools import islice, takewhile

from sd_core.api import Entry, SessionBegan, Step, Words, brief, events, joined, lines
from sd_core.api.moves.truths import retold_now
from sd_core.rules.writing.truths import TruthRecorded

_MOST_LINES, _LONGEST_LINE = 5, 150
_BY_WEIGHT = (
    (events.Died,),
    (events.Breached,),
    (TruthRecorded, events.ShelterSought),
    (events.Joined, events.Narrated),
    (events.AttackBegan, events.RiskTaken),
)
"""What tells most of the plot comes first."""


def previously(step: Step) -> Words:
    """The main events of the latest session that had any. It tells no secret."""
    for began in step.history(SessionBegan):
        if chosen := list(islice(_plot_since(step, began.step), _MOST_LINES)):
            told = (retold_now(each, step.campaign) for each in sorted(chosen, key=lambda e: e.id))
            return lines(*(joined(["• ", brief(words, _LONGEST_LINE)], "") for words in told))
    return ""


def _plot_since(step: Step, first: int) -> Iterator[Entry]:
    for kinds in _BY_WEIGHT:
        for entry in takewhile(lambda each: each.step >= first, step.history(*kinds)):
            # A picture that was kept alone has no words to recall.
            has_words = entry.fields.get("text", True) and retold_now(entry, step.campaign)
            if entry.audience.public and has_words:
                yield entry
