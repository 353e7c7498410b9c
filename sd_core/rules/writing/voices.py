"""Words that the bot posts on someone's behalf, and keeps for the story."""

from sd_core.api import TABLE, Ask, Event, Narrated, Report, Said, Step, Who, Words, command, phrase
from sd_core.api.commands import Which
from sd_core.api.words import formatted
from sd_core.rules.writing.prose import if_styled, tidy


@command("say", "TEXT", prose=True, examples=["/say We should never have stopped here."])
def say(step: Step, text: str) -> None:
    survivor = step.active()
    if not text:
        raise Ask(phrase("voice.say_what", name=survivor), completes="/say")
    speech = tidy(step.as_typed(text))
    event = Said(survivor.id, survivor.name, text, if_styled(speech))
    _post(step, event, phrase("voice.said", name=survivor, text=formatted(speech)))


@command(
    "narrate",
    "TEXT",
    who=Who.ZM,
    which=Which.WRITING,
    prose=True,
    examples=["/narrate The shutter groans."],
)
def narrate(step: Step, text: str) -> None:
    if not text:
        raise Ask(phrase("voice.narrate_what"), completes="/narrate")
    zm, telling = step.campaign.zombie_master, tidy(step.as_typed(text))
    event = Narrated(zm.name, text, if_styled(telling), player=0 if step.by_rule else zm.id)
    _post(step, event, phrase("voice.narrated", text=formatted(telling)))


def _post(step: Step, event: Event, words: Words) -> None:
    is_typed = not step.by_rule
    step.emit(event, Report(words, echo=is_typed), to=TABLE, lasting=is_typed)
    if step.private:
        step.answer(phrase("voice.heard"))
