"""`/help`, from the table of commands. It shows only what the room's rules allow."""

from collections.abc import Iterable

from sd_core.api import (
    Call,
    Choice,
    Command,
    Reader,
    Takes,
    When,
    Who,
    Words,
    command,
    joined,
    lines,
    phrase,
)
from sd_core.api.shelter import show_hits_on
from sd_core.api.words import to_type
from sd_core.engine.commanding import find, new_choices
from sd_core.engine.context import StepContext
from sd_core.engine.draft import Draft
from sd_core.engine.rulebook import Rulebook

_ARGUMENT = {Takes.NOTHING: "", Takes.NAME: " NAME", Takes.NAMES: " NAMES", Takes.NUMBER: " N"}


def listed_commands(rules: Rulebook) -> list[Command]:
    """Each command once, without those that extend another."""
    return [each for word, each in rules.commands.items() if word == each.name and " " not in word]


@command(
    "help",
    "[COMMAND]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    aliases=["start"],
    examples=["/help risk"],
)
def show_help(step: Draft[StepContext], text: str) -> None:
    reader = Reader(text[:100].lstrip("/! "))
    if not reader:
        _overview(step)
        return
    found = find(step.rules, Call(reader.take().key, reader.rest()), addressed=True)
    assert found
    wanted = found[0]
    extensions = [
        each for word, each in step.rules.commands.items() if word.startswith(f"{wanted.name} ")
    ]
    step.answer(
        lines(
            *(_usage(step, each) for each in (wanted, *extensions)),
            phrase("help.aliases", names=_names(wanted.aliases)) if wanted.aliases else "",
            _modifiers(step) if wanted.modifiers else "",
            phrase("help.examples"),
            *map(to_type, wanted.examples),
        )
    )


def _overview(step: Draft[StepContext]) -> None:
    commands = listed_commands(step.rules)
    players = [each.name for each in commands if each.who in (Who.ANYONE, Who.PLAYER)]
    masters = [each.name for each in commands if each.name not in players]
    choices = [Choice(phrase("help.panel"), "/panel")] if step.campaign.id else []
    if step.context.direct or not step.campaign.id:
        choices += new_choices(step.context)
    step.answer(phrase("help.overview", players=_names(players), zm=_names(masters)), choices)


def _names(names: Iterable[str]) -> Words:
    return joined((to_type(f"/{name}") for name in names), " ")


def _usage(step: Draft[StepContext], each: Command) -> Words:
    line = f"/{each.name} {each.usage}".strip()
    about, who = step.context.registry.about(each), phrase(f"help.who_{each.who}")
    return phrase("help.usage", line=line, about=about, who=who)


def _modifiers(step: Draft[StepContext]) -> Words:
    rules = step.rules
    words = (
        phrase(
            "help.modifier",
            word=word + _ARGUMENT[each.takes],
            about=step.wording(f"modifiers.{word}"),
        )
        for word, each in rules.modifiers.items()
        if word == each.word
    )
    gear = (
        phrase(
            "help.modifier",
            word=word,
            about=joined(
                [
                    show_hits_on(each.hits_on),
                    phrase("help.gear_dice", dice=f"{each.dice:+}") if each.dice else "",
                    phrase("help.gear_cost", cost=each.supplies) if each.supplies else "",
                ],
                ", ",
            ),
        )
        for word, each in rules.gear.items()
        if word == each.word
    )
    return lines(phrase("help.modifiers"), *gear, *words)
