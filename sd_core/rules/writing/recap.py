"""`/recap`: what happened while the asker was not looking, in one message."""

from itertools import groupby, islice, takewhile

from sd_core.api import Entry, Step, Ticked, When, Who, Words, brief, command, joined, lines, phrase

_MOST_LINES = 20
_LONGEST_LINE = 150


@command("recap", who=Who.ANYONE, when=When.CAMPAIGN)
def recap(step: Step, text: str) -> None:
    asker = step.player.id if step.player else 0
    latest = list(islice(step.history(), _MOST_LINES + 1))
    missed = list(takewhile(lambda entry: entry.actor != asker, latest))
    key = "recap.since" if missed else "recap.last_day"
    shown = missed or [entry for entry in latest if entry.tally.day == step.campaign.day]
    # Of the days on which nothing happened, only the latest gets a heading.
    told = [e for e in shown[:_MOST_LINES] if e is shown[0] or e.kind != Ticked.__name__]
    days = groupby(reversed(told), lambda entry: entry.tally.day)
    step.answer(
        lines(
            phrase(key if shown else "recap.nothing"),
            phrase("recap.earlier") if len(shown) > _MOST_LINES else "",
            *(lines(phrase("recap.day", day=day), *map(_line, entries)) for day, entries in days),
        )
    )


def _line(entry: Entry) -> Words:
    if entry.kind == Ticked.__name__:
        return ""
    return joined(["• ", brief(entry.retold, _LONGEST_LINE)], "")
