"""The few lines that open a later session."""

from itertools import islice

from sd_core.api import Entry, Step, Words, brief, joined, lines
from sd_core.api.moves.truths import retold_now

_MOST_LINES, _LONGEST_LINE, _MOST_ENTRIES = 5, 150, 2000
_WEIGHTS = {
    "Died": 5,
    "Breached": 4,
    "TruthRecorded": 3,
    "ShelterSought": 3,
    "Joined": 2,
    "Narrated": 2,
    "AttackBegan": 1,
    "RiskTaken": 1,
}
"""How much each kind of entry tells of the plot."""


def previously(step: Step) -> Words:
    """The main events of the latest session that had any. It tells no secret."""
    session: list[Entry] = []
    for entry in islice(step.history(), _MOST_ENTRIES):
        if entry.kind == "SessionBegan" and session:
            break
        if entry.audience.public and _tells_plot(entry) and retold_now(entry, step.campaign):
            session.append(entry)
    # The sort is stable, so of two entries with the same weight the newer one stays.
    chosen = sorted(session, key=lambda entry: -_WEIGHTS[entry.kind])[:_MOST_LINES]
    told = (retold_now(entry, step.campaign) for entry in reversed(session) if entry in chosen)
    return lines(*(joined(["• ", brief(words, _LONGEST_LINE)], "") for words in told))


def _tells_plot(entry: Entry) -> bool:
    """A picture that was kept alone has no words to recall."""
    return bool(entry.fields["text"]) if entry.kind == "Narrated" else entry.kind in _WEIGHTS
