"""Plays one game from `/new` to its end, by taking choices."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from msgspec import structs

from sd_core.api import Phase, Problem, Status, Use, Variant
from sd_core.api.model import Person
from sd_core.engine.installed.registry import Registry
from sd_core.runtime.system.dice import LoadedDice
from sd_core.simulation.audit import Before, is_true
from sd_core.simulation.labels import read
from sd_core.simulation.players import PLAYERS
from sd_core.simulation.records import Plan, Record
from sd_core.simulation.table import MOST_STEPS, BareTable, Button, RuleFailed
from sd_core.simulation.trying import Trying

_NAMES = ("Ada", "Ben", "Cleo", "Dev", "Esme", "Finn", "Gus", "Hana", "Ivo", "Juno", "Kit", "Lev")
LARGEST_PARTY = len(_NAMES)
SERIES = 10
"""So many games are played in one room, one after another, with the stories taken in turn."""


def directing_rule(registry: Registry) -> Variant:
    for variant in registry.installed.values():
        if variant.replaces_zm:
            return variant
    raise Problem("No installed rule can take the Zombie Master's place, so nothing can be played.")


def play_series(registry: Registry, plan: Plan, seeds: Sequence[int]) -> Iterator[Record]:
    """The script of a fault has the games before it too. After one, the room starts afresh."""
    before: list[Record] = []
    script: list[str] = []
    for seed in seeds:
        record = play(registry, plan, seed, keep_script=True, before=before)
        script += record.script
        is_broken = record.fault or record.stalled
        yield structs.replace(record, script=script if is_broken else [], inherited={})
        before, script = ([], []) if is_broken else ([*before, record], script)


def play(
    registry: Registry,
    plan: Plan,
    seed: int,
    *,
    keep_script: bool = False,
    before: Sequence[Record] = (),
) -> Record:
    dice, record = LoadedDice(), Record(number=len(before))
    dice.seed(seed)
    table = BareTable(registry, plan.rules, dice)
    table.campaign.slots = dict(before[-1].inherited) if before else {}
    try:
        _play(registry, table, plan, seed, record)
    except RuleFailed as failure:
        record.fault = str(failure)
    starters = table.campaign.survivors[: plan.party]
    record.types = [survivor.type for survivor in starters]
    record.rescued = [survivor.status is Status.RESCUED for survivor in starters]
    record.fired = {
        rule.name: {part: table.fired[rule.name, part] for part in rule.parts}
        for rule in registry.rulebook(plan.rules).variants
        if rule.parts
    }
    seen = {scene for each in before for scene in each.scenes}
    record.seen_before = sum(scene in seen for scene in record.middle)
    record.inherited = {name: each for name, each in table.campaign.slots.items() if each.inherited}
    if record.fault or record.stalled or keep_script:
        host, new = table.script[0].split(": ")[0], table.script[0]
        switches = [f"{host}: /rules on {rule}" for rule in plan.rules[1:]]
        record.script = [f"@seed {seed}", f"{new} {plan.rules[0]}", *switches, *table.script[1:]]
    return record


def _play(registry: Registry, table: BareTable, plan: Plan, seed: int, record: Record) -> None:
    random, director = Random(f"players {seed}"), directing_rule(registry)
    people = _begin(registry, table, plan, random)
    own_commands = {command.name for command in director.commands}
    trying = Trying(registry, table, director, seed)
    while table.campaign.phase is not Phase.OVER:
        is_new = record.note(table.campaign, state := table.state, plan.party)
        buttons = _on_offer(table, state, people, own_commands, any_rule=plan.player == "careless")
        if not buttons or len(table.script) > MOST_STEPS:
            record.stalled = True
            return
        lenders = [each.person.account for each in buttons if each.option.command.endswith("lend")]
        record.note_who_decides([*state["awaited"], *lenders])
        labels = [table.text(button.option.label) for button in buttons]
        chosen = PLAYERS[plan.player](labels, random)
        if stories := [n for n, each in enumerate(buttons) if each.command == "scenario"]:
            chosen = stories[record.number % len(stories)]
        if is_new and len(odds := [read(e).chance for e in labels if read(e).chance]) > 1:
            record.even_odds.append(len(set(odds)) == 1)
        button, label, before = buttons[chosen], labels[chosen], Before(table.campaign)
        if trying.rolls_with_gear(button, label):
            continue
        result, was_promised = table.press(button), not trying.has_meddled
        if result.accepted and button.option.use is Use.ONCE:
            # A label cannot know the others' votes, nor what a house rule makes of it.
            is_open = state.get("blind") or (state.get("asking") and plan.party > 1)
            is_its_own = button.command == "take" and not (is_open or result.effects.fired)
            if is_its_own and was_promised and not is_true(label, before, result):
                record.flaws.append(("label", f"{state['scene']}: {label}"))
            trying.between_moves(people)
        elif not result.accepted and was_promised and button.command in own_commands:
            refusal = table.text(result.replies.here.words) if result.replies.here else ""
            raise RuleFailed(f"a choice that was on offer was refused: {refusal}")
    record.note(table.campaign, table.state, plan.party)


def _begin(registry: Registry, table: BareTable, plan: Plan, random: Random) -> list[Person]:
    people = [Person(f"console:{name.lower()}", name.lower()) for name in _NAMES[: plan.party]]
    table.say(people[0], "/new")
    table.campaign.settings |= plan.settings
    table.say(people[0], f"/rules on {directing_rule(registry).name}")
    for person, kind in zip(people, _types(registry, plan, random), strict=True):
        table.say(person, f"/join {kind} {person.name.title()}")
    table.say(people[0], "/begin")
    if plan.story and not table.say(people[0], f"/scenario {plan.story}").accepted:
        raise Problem(f'--story: there is no story called "{plan.story}".')
    return people


def _types(registry: Registry, plan: Plan, random: Random) -> list[str]:
    """Types that roll, none twice until all have been taken."""
    kinds = registry.rulebook(plan.rules).types.values()
    names = list(dict.fromkeys(kind.name for kind in kinds if kind.dice))
    random.shuffle(names)
    return [names[seat % len(names)] for seat in range(plan.party)]


def _on_offer(
    table: BareTable,
    state: dict[str, Any],
    people: Sequence[Person],
    own_commands: set[str],
    *,
    any_rule: bool,
) -> list[Button]:
    """The director's latest choices, and with `any_rule` all else in the latest message too.

    Where everyone chooses, they do so one after another.
    """
    awaited = [each for each in people if each.account in state["awaited"]]
    if state.get("asking"):
        # Another rule may be waiting for someone too, so not all who are awaited have a say here.
        for person in awaited:
            for buttons in table.buttons(people, person):
                if own := [e for e in buttons if e.person == person and e.command == "take"]:
                    return own
        return []
    others: list[Button] = []
    for age, buttons in enumerate(table.buttons(people, (awaited or people)[0])):
        if any_rule and not age:
            others = [each for each in buttons if each.command not in own_commands]
        own = [each for each in buttons if each.command in own_commands]
        if any(each.option.use is not Use.EACH for each in own):
            return own + others
    return []
