"""What adapters show beside the replies: a room's board and its menu."""

from collections.abc import Sequence

from sd_core.api import Command, Who
from sd_core.engine.commands.help import listed_commands
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step import views
from sd_core.engine.step.dispatch import culprit
from sd_core.ports import Board, MenuEntry
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.step.runner import StepRunner
from sd_core.runtime.system.logs import log_fault
from sd_core.runtime.system.watchdog import time_limit

_MOST_USEFUL = ("risk", "status", "panel", "diary", "shelter", "recap", "join", "new", "help")


def menu(
    registry: Registry, rules: Sequence[str], *, private: bool, language: str = ""
) -> tuple[MenuEntry, ...]:
    """The most useful commands come first, because a platform may show only a few."""
    always_on, words = registry.rulebook(()).commands, registry.languages[language]

    def rank(command: Command) -> int:
        if command.name in _MOST_USEFUL:
            return _MOST_USEFUL.index(command.name)
        is_for_players = command.who in (Who.ANYONE, Who.PLAYER)
        is_from_a_rule = command.name not in always_on
        return len(_MOST_USEFUL) + (0 if is_for_players and is_from_a_rule else 1)

    return tuple(
        MenuEntry(words.lines.tappable(command.name), words.about(command))
        for command in sorted(listed_commands(registry.rulebook(rules)), key=rank)
        if command.private in (None, private)
    )


def board(runner: StepRunner, room: str) -> Board | None:
    """None for a solo game's chat too, where the latest message already shows the game."""
    store = runner.store
    loaded = runner.load(store.rooms.campaign_at(room))
    if not loaded.id or store.rooms.is_closed(room) or store.people.is_account(room):
        return None
    registry = runner.registry_of(loaded.campaign)
    try:
        with time_limit():
            words = views.board(runner.context(loaded), loaded.campaign)
    except Exception as error:
        rule = culprit(registry, error, loaded.campaign.rules) or "core"
        log_fault(f"The board of campaign {loaded.id} failed in the rule {rule}", error)
        return None
    renderer = Renderer(store, registry, room, loaded.campaign)
    commands = menu(registry, loaded.campaign.rules, private=False, language=renderer.language.code)
    return Board(renderer.text(words), commands)
