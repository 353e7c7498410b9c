"""Words that the bot posts on someone's behalf, and keeps for the story."""

from sd_core.api import TABLE, Ask, Narrated, Report, Said, Step, Who, command, phrase


@command("say", "TEXT", examples=["/say We should never have stopped here."])
def say(step: Step, text: str) -> None:
    survivor = step.active()
    if not text:
        raise Ask(phrase("voice.say_what", name=survivor), completes="/say")
    words = phrase("voice.said", name=survivor, text=text)
    step.emit(Said(survivor.id, survivor.name, text), Report(words), to=TABLE)


@command("narrate", "TEXT", who=Who.ZM, examples=["/narrate The shutter groans."])
def narrate(step: Step, text: str) -> None:
    if not text:
        raise Ask(phrase("voice.narrate_what"), completes="/narrate")
    event = Narrated(step.campaign.zombie_master.name, text)
    step.emit(event, Report(phrase("voice.narrated", text=text)), to=TABLE)
