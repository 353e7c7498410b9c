"""`/help`: what the sender can do now, every command by topic, or how one command works."""

from collections.abc import Iterable, Sequence

from sd_core.api import (
    Call,
    Choice,
    Command,
    Price,
    Reader,
    Refusal,
    Takes,
    Use,
    When,
    Who,
    Words,
    command,
    joined,
    lines,
    phrase,
    term,
)
from sd_core.api.commands import Which
from sd_core.api.moves.shelter import show_hits_on
from sd_core.api.words import rule_term, to_type
from sd_core.engine.commands.showing import command_rows, explain
from sd_core.engine.installed.rulebook import Rulebook, rule_name
from sd_core.engine.step.calls import find, new_choices
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.guessing import near_miss

_MOST_MOVES = 6
_SMALL_WORD = 2
_LONGEST_NAME = 2
"""In words, as in `fix clock`."""
_TOPICS = {"story": "writing"}
"""Shared rules whose commands are listed with another's."""


def listed_commands(rules: Rulebook) -> list[Command]:
    """Each command once, without those that extend another."""
    return [each for word, each in rules.commands.items() if word == each.name and " " not in word]


@command(
    "help",
    "[COMMAND | all]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    which=Which.NONE,
    aliases=["start"],
    examples=["/help risk", "/help all"],
)
def show_help(step: Draft, text: str) -> None:
    reader = Reader(text[:100].lstrip("/! "))
    if not reader:
        what_now(step)
        return
    name = step.vocabulary.english("command", reader.take().key)
    if step.vocabulary.means(reader.words[0].key, "all") and name not in step.rules.commands:
        _everything(step)
        return
    rule = step.context.registry.installed.get(
        rule_name(step.vocabulary.english("rule", text[:100]))
    )
    if rule and name not in step.rules.commands:
        explain(step, rule)
        return
    now = Choice(phrase("help.panel"), "/help")
    # A question may start with a command's name: Spanish `cómo` is "how" and "as".
    is_topic = name not in {*step.rules.commands, *step.rules.disabled_commands}
    keys = [word.key for word in reader.words]
    if (is_topic or keys[_LONGEST_NAME:]) and (related := _related(step, keys, name)):
        step.answer(command_rows(step, related), [*map(_explanation, related), now])
        return
    try:
        found = find(step.rules, Call(name, reader.rest()), step.vocabulary, addressed=True)
    except Refusal as refusal:
        raise refusal.offering(*refusal.choices, now) from None
    assert found
    wanted = found[0]
    aliases = step.context.language.aliases(wanted)
    extensions = [
        each for word, each in step.rules.commands.items() if word.startswith(f"{wanted.name} ")
    ]
    step.answer(
        lines(
            *(_usage(step, each) for each in (wanted, *extensions)),
            phrase("help.aliases", names=_names(aliases)) if aliases else "",
            _modifiers(step) if wanted.modifiers else "",
            phrase("help.examples"),
            *map(to_type, step.context.language.examples(wanted)),
        )
    )


def _related(step: Draft, keys: Sequence[str], name: str) -> list[Command]:
    """The commands that a question names or misspells, or else those that are about its end."""
    vocabulary, known = step.vocabulary, listed_commands(step.rules)
    names = {vocabulary.english("command", key) for key in keys if len(key) > _SMALL_WORD}
    if named := [each for each in known if each.name in names - {"help", "as"}]:
        return named
    subject = set(vocabulary.stems(keys[-1]) if len(keys[-1]) > _SMALL_WORD else ())
    about = step.context.language.about
    found = [c for c in known if subject & set(vocabulary.stems(about(c).replace("-", " ")))]
    guess = near_miss(step.rules, vocabulary, name) if len(keys) == 1 else None
    return found[:_MOST_MOVES] or [each for each in known if each.name == guess]


def _explanation(each: Command) -> Choice:
    return Choice(to_type(f"/help {each.name}"), f"/help {each.name}", use=Use.EACH)


def what_now(step: Draft) -> None:
    can_start = step.context.direct or not step.campaign.id
    choices = new_choices(step.context) if can_start else []
    if not step.campaign.id or (step.player and step.player.is_out):
        step.answer(phrase("help.intro_dm" if step.context.direct else "help.intro"), choices)
        return
    moves = command_rows(step, _moves(step)[:_MOST_MOVES])
    # In a solo game, a choice here would take over the numbers of the open scene.
    if not (step.campaign.solo and step.campaign.in_session):
        choices = [Choice(phrase("help.panel"), "/panel"), *choices]
    step.answer(lines(phrase("help.now"), moves, phrase("help.more")), choices)


def _moves(step: Draft) -> list[Command]:
    """The commands behind the sender's panel, in its order."""
    offered = (choice for each in step.rules.hook.panel(step=step) for choice in each)
    names = dict.fromkeys(choice.command.lstrip("/").partition(" ")[0] for choice in offered)
    return [step.rules.commands[name] for name in names if name in step.rules.commands]


def _everything(step: Draft) -> None:
    in_force = listed_commands(step.rules)
    topics: dict[tuple[str, bool], list[Command]] = {}
    for variant in step.rules.variants:
        is_rule = step.context.registry.installed.get(variant.name) is variant
        topic = variant.name if is_rule else _TOPICS.get(variant.name, variant.name)
        topics.setdefault((topic, is_rule), []).extend(c for c in variant.commands if c in in_force)
    groups = (
        _group(step, rule_term(name) if is_rule else phrase(f"help.topics.{name}"), commands)
        for (name, is_rule), commands in topics.items()
        if commands
    )
    step.answer(lines(*groups, phrase("help.one")))


def _group(step: Draft, topic: Words, commands: Sequence[Command]) -> Words:
    open_to_all = [each.name for each in commands if each.who in (Who.ANYONE, Who.PLAYER)]
    rest = [each for each in commands if each.name not in open_to_all]
    if step.campaign.id and not step.campaign.has_zm:
        key, names = "help.for_host", [c.name for c in rest if c.host or c.who is Who.ZM_OR_ADMIN]
    else:
        key, names = "help.for_zm", [each.name for each in rest]
    shown = joined([_names(open_to_all), phrase(key, commands=_names(names)) if names else ""])
    return phrase("help.topic", topic=topic, commands=shown) if shown else ""


def _names(names: Iterable[str]) -> Words:
    return joined((to_type(f"/{name}") for name in names), " ")


def _usage(step: Draft, each: Command) -> Words:
    line = f"/{each.name} {each.usage}".strip()
    about, who = step.context.language.about(each), phrase(f"help.who_{each.who}")
    return phrase("help.usage", line=line, about=about, who=who)


def _argument(takes: Takes) -> Words:
    return "" if takes is Takes.NOTHING else phrase(f"help.takes.{takes.name.lower()}")


def _modifiers(step: Draft) -> Words:
    rules = step.rules
    words = (
        phrase(
            "help.modifier",
            word=joined([term("modifier", word), _argument(each.takes)], " "),
            about=step.wording(f"modifiers.{word}"),
        )
        for word, each in rules.modifiers.items()
        if word == each.word
    )
    gear = (
        phrase(
            "help.modifier",
            word=term("gear", word),
            about=joined(
                [
                    show_hits_on(each.hits_on),
                    phrase("help.gear_dice", dice=f"{each.dice:+}") if each.dice else "",
                    phrase("help.gear_cost", cost=each.supplies) if each.supplies else "",
                    *(Price(*cost).describe() for cost in each.costs),
                ],
                ", ",
            ),
        )
        for word, each in rules.gear.items()
        if word == each.word
    )
    return lines(phrase("help.modifiers"), *gear, *words)
