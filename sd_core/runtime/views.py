"""What adapters show beside the replies: a room's board and its menu."""

from collections.abc import Sequence

from sd_core.engine import views
from sd_core.engine.help import listed_commands
from sd_core.engine.library import Library
from sd_core.ports import Board, MenuEntry
from sd_core.runtime.logs import log_fault
from sd_core.runtime.seating import Seating


def menu(library: Library, rules: Sequence[str], *, private: bool) -> tuple[MenuEntry, ...]:
    return tuple(
        MenuEntry(command.name, library.about(command))
        for command in listed_commands(library.rulebook(rules))
        if command.private in (None, private)
    )


def board(seating: Seating, room: str) -> Board | None:
    loaded = seating.load(seating.store.rooms.campaign_at(room))
    if not loaded.id or seating.store.rooms.is_closed(room):
        return None
    try:
        text = views.board(seating.scene(loaded), loaded.campaign)
    except Exception as error:
        log_fault(f"The board of campaign {loaded.id} failed", error)
        return None
    return Board(text, menu(seating.config.library, loaded.campaign.rules, private=False))
