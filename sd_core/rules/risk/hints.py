"""Notices when a risk's description may have been meant as a modifier."""

from collections.abc import Iterator

from sd_core.api import Choice, Event, Gear, RiskTaken, Step, hookimpl, phrase, term
from sd_core.api.reading import keys_in


@hookimpl
def offers(step: Step, event: Event) -> Iterator[Choice]:
    """Gear that the description names, and that would have helped, is offered as an amendment."""
    if not (isinstance(event, RiskTaken) and event.faces and event.description):
        return
    if not step.campaign.survivor(event.survivor).alive:
        return
    words = keys_in(event.description)
    for word, gear in step.rules.gear.items():
        if word != gear.word or word in event.gear:
            continue
        better = gear.hits_on < event.hits_on or gear.dice > 0
        if better and not words.isdisjoint(_words_for(step, gear)):
            yield Choice(
                phrase("amend.offer", gear=term("gear", word)),
                "/amend",
                arguments=", ".join(filter(None, [event.modifiers, word])),
                topic="amend",
            )


def _words_for(step: Step, gear: Gear) -> list[str]:
    return [gear.word, *gear.aliases, *step.wording(f"gear_words.{gear.word}").split()]
