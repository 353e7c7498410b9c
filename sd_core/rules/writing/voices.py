"""Words that the bot posts on someone's behalf, and keeps for the story."""

from sd_core.api import (
    TABLE,
    Ask,
    Event,
    Narrated,
    Refusal,
    Report,
    Said,
    Step,
    Text,
    Who,
    Words,
    command,
    phrase,
    plain,
)
from sd_core.api.commands import Which
from sd_core.api.pictures import Picture
from sd_core.api.reading.acting import take_label
from sd_core.api.reading.reader import LONGEST_NAME, Reader
from sd_core.api.words import formatted, speaker
from sd_core.rules.stage.cast import Member, introduce
from sd_core.rules.stage.speaking import speaker_of
from sd_core.rules.writing.narrating import subject_of
from sd_core.rules.writing.prose import if_styled, tidy
from sd_core.text.spelling import fold


def _may_name_a_voice(step: Step, text: str) -> bool:
    """That name may be a secret of one campaign. Plain speech stays with the chosen game."""
    reader = Reader(text[: 2 * LONGEST_NAME])
    return ":" in fold(reader.text) or step.vocabulary.take("modifier", reader) == "as"


@command(
    "say",
    "[as NAME:] TEXT",
    which=Which.WRITING,
    prose=True,
    acts=False,
    confides=_may_name_a_voice,
    examples=["/say We should never have stopped here.", "/say as Radio: Is anyone there?"],
)
def say(step: Step, text: str) -> None:
    if step.is_zm and not step.by_rule:
        member, start = speaker_of(step, text)
        if member:
            _say_as(step, member, text[start:])
            return
        if not step.campaign.zombie_master.active:
            raise Refusal("cast.how")
    text = take_label(step, text)
    survivor, picture = step.active(), step.picture(alone=not text)
    if not (text or picture):
        raise Ask(phrase("voice.say_what", name=survivor), completes="/say")
    speech = tidy(step.as_typed(text))
    event = Said(survivor.id, survivor.name, text, if_styled(speech))
    _post(step, event, phrase("voice.said", name=survivor, text=formatted(speech)), picture)


def _say_as(step: Step, member: Member, text: str) -> None:
    picture = step.picture(alone=not text)
    if not (text or picture):
        raise Ask(phrase("voice.say_what", name=member.name), completes=f"/say as {member.name}:")
    zm, speech = step.campaign.zombie_master, tidy(step.as_typed(text))
    event = Narrated(zm.name, text, if_styled(speech), zm.id, member.name)
    _post(
        step,
        event,
        phrase("voice.said", name=speaker(member.name), text=formatted(speech)),
        picture,
    )
    introduce(step, member)


@command(
    "narrate",
    "TEXT",
    who=Who.ZM,
    which=Which.WRITING,
    prose=True,
    examples=["/narrate The shutter groans."],
)
def narrate(step: Step, text: str) -> None:
    picture = step.picture(alone=not text)
    if not (text or picture):
        raise Ask(phrase("voice.narrate_what"), completes="/narrate")
    tell(step, tidy(step.as_typed(text)), picture)


def tell(step: Step, telling: Text, picture: Picture | None) -> None:
    zm = step.campaign.zombie_master
    author, place = 0 if step.by_rule else zm.id, subject_of(step, is_named=False).place
    event = Narrated(zm.name, plain(telling), if_styled(telling), author, place=place)
    _post(step, event, phrase("voice.narrated", text=formatted(telling)), picture)


def _post(step: Step, event: Event, words: Words, picture: Picture | None) -> None:
    is_typed = not step.by_rule
    step.emit(event, Report(words, echo=is_typed, picture=picture), to=TABLE, lasting=is_typed)
    if step.private:
        step.answer(phrase("voice.heard"))
