"""Plays one game from `/new` to its end, by taking choices."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from sd_core.api import Phase, Problem, Status, Use, Variant
from sd_core.api.model import Person
from sd_core.engine.installed.registry import Registry
from sd_core.runtime.system.dice import LoadedDice
from sd_core.simulation.players import PLAYERS
from sd_core.simulation.table import MOST_STEPS, BareTable, Button, RuleFailed
from sd_core.simulation.trying import Trying

_NAMES = ("Ada", "Ben", "Cleo", "Dev", "Esme", "Finn", "Gus", "Hana", "Ivo", "Juno", "Kit", "Lev")
LARGEST_PARTY = len(_NAMES)


class Plan(Struct, frozen=True):
    """What kind of game to play."""

    rules: tuple[str, ...]
    """All but the rule that directs."""
    player: str
    party: int


class Record(Struct, kw_only=True):
    """How one game went. The survivors are those who started it."""

    types: list[str] = []
    rescued: list[bool] = []
    death_days: list[int] = []
    clock: dict[int, int] = {}
    """For each day that was reached, as it began."""
    supplies: dict[int, int] = {}
    scenes: list[str] = []
    fired: dict[str, dict[str, int]] = {}
    """For each rule, how often each of its parts fired."""
    steps: int = 0
    fault: str = ""
    stalled: bool = False
    script: list[str] = []
    """For `shotgun-diaries play`. Kept if something went wrong, or on request."""


def directing_rule(registry: Registry) -> Variant:
    for variant in registry.installed.values():
        if variant.replaces_zm:
            return variant
    raise Problem("No installed rule can take the Zombie Master's place, so nothing can be played.")


def play(registry: Registry, plan: Plan, seed: int, *, keep_script: bool = False) -> Record:
    dice, record = LoadedDice(), Record()
    dice.seed(seed)
    table = BareTable(registry, plan.rules, dice)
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
    record.steps = len(table.script)
    if record.fault or record.stalled or keep_script:
        host, new = table.script[0].split(": ")[0], table.script[0]
        switches = [f"{host}: /rules on {rule}" for rule in plan.rules[1:]]
        record.script = [f"@seed {seed}", f"{new} {plan.rules[0]}", *switches, *table.script[1:]]
    return record


def _play(registry: Registry, table: BareTable, plan: Plan, seed: int, record: Record) -> None:
    random = Random(f"players {seed}")
    people = [Person(f"console:{name.lower()}", name.lower()) for name in _NAMES[: plan.party]]
    director = directing_rule(registry)
    own_commands = {command.name for command in director.commands}
    table.say(people[0], "/new")
    table.say(people[0], f"/rules on {director.name}")
    for person, kind in zip(people, _types(registry, plan, random), strict=True):
        table.say(person, f"/join {kind} {person.name.title()}")
    table.say(people[0], "/begin")
    trying = Trying(registry, table, director, seed)
    while table.campaign.phase is not Phase.OVER:
        _note(table, plan, record)
        buttons = _on_offer(table, people, own_commands, any_rule=plan.player == "careless")
        if not buttons or len(table.script) > MOST_STEPS:
            record.stalled = True
            return
        labels = [table.text(button.option.label) for button in buttons]
        chosen = PLAYERS[plan.player](labels, random)
        if trying.rolls_with_gear(button := buttons[chosen], labels[chosen]):
            continue
        result = table.press(button)
        was_promised = button.command in own_commands and not trying.has_meddled
        if result.accepted and button.option.use is Use.ONCE:
            trying.between_moves(people)
        elif not result.accepted and was_promised and result.replies.here:
            refusal = table.text(result.replies.here.words)
            raise RuleFailed(f"a choice that was on offer was refused: {refusal}")
    _note(table, plan, record)


def _types(registry: Registry, plan: Plan, random: Random) -> list[str]:
    """Types that roll, none twice until all have been taken."""
    kinds = registry.rulebook(plan.rules).types.values()
    names = list(dict.fromkeys(kind.name for kind in kinds if kind.dice))
    random.shuffle(names)
    return [names[seat % len(names)] for seat in range(plan.party)]


def _on_offer(
    table: BareTable, people: Sequence[Person], own_commands: set[str], *, any_rule: bool
) -> list[Button]:
    """The director's latest choices, and with `any_rule` all else in the latest message too."""
    others: list[Button] = []
    for age, buttons in enumerate(table.buttons(people)):
        if any_rule and not age:
            others = [each for each in buttons if each.command not in own_commands]
        own = [each for each in buttons if each.command in own_commands]
        if any(each.option.use is not Use.EACH for each in own):
            return own + others
    return []


def _note(table: BareTable, plan: Plan, record: Record) -> None:
    campaign = table.campaign
    record.clock.setdefault(campaign.day, campaign.clock)
    record.supplies.setdefault(campaign.day, campaign.supplies)
    deaths = sum(survivor <= plan.party for survivor in campaign.deaths)
    record.death_days += [campaign.day] * (deaths - len(record.death_days))
    if (scene := table.scene) and scene not in record.scenes[-1:]:
        record.scenes.append(scene)
