"""Counters in `/status`, the board, `/sheet` and `play --json`."""

from itertools import chain

from sd_core.api import Counter, Step, Survivor, Words, hookimpl, joined, phrase


def counters_in(step: Step) -> list[Counter]:
    """In the order in which their rules were turned on."""
    passing = reversed(step.rules.hook.counters(step=step))
    return [*step.rules.counters, *chain.from_iterable(passing)]


def values_of(step: Step, survivor: Survivor | None) -> dict[Counter, int]:
    """That survivor's own, or with None the party's."""
    held = (each for each in counters_in(step) if each.each == bool(survivor))
    return {counter: counter.value(step.campaign, survivor) for counter in held}


def show_counters(step: Step, survivor: Survivor | None = None) -> Words:
    return joined(
        phrase("numbers.value", number=counter.label, value=value)
        for counter, value in values_of(step, survivor).items()
    )


@hookimpl
def sheet_notes(step: Step, survivor: Survivor) -> Words | None:
    return show_counters(step, survivor) or None


@hookimpl
def survivor_state(step: Step, survivor: Survivor | None) -> dict[str, dict[str, int]]:
    return {"counters": {each.name: value for each, value in values_of(step, survivor).items()}}


@hookimpl
def campaign_state(step: Step) -> dict[str, dict[str, int]]:
    return survivor_state(step, None)
