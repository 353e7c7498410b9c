"""A game with no Zombie Master, and ideas for a game that has one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sd_core.api import Variant, hookimpl, load_wording, phrase, read_section
from sd_director.deck.own import OwnDecks
from sd_director.deck.shelf import Shelf
from sd_director.director import Director
from sd_director.game import gear
from sd_director.game.game import PATIENCE, RESCUE_DAY, SCENES_A_DAY
from sd_director.hearing.commands import commands, scenario_command
from sd_director.ideas import Ideas
from sd_director.telling.stage import TIMER


@dataclass
class Section:
    """`[director]` in the configuration."""

    decks: list[str] = field(default_factory=list)


@hookimpl
def variants(config: Mapping[str, Any], folder: Path) -> list[Variant]:
    section = read_section(config, Section, "director")
    return _variants(Shelf([folder / Path(name).expanduser() for name in section.decks]))


def _variants(shelf: Shelf) -> list[Variant]:
    wording, ideas, scenario = load_wording(__file__), Ideas(shelf), scenario_command(shelf)
    return [
        Variant(
            name="director",
            about=phrase("director.about"),
            api=3,
            replaces_zm=True,
            values={"clock_every": "off", "shelter_target": "5"},
            settings=[SCENES_A_DAY, RESCUE_DAY, PATIENCE],
            commands=[*commands(shelf), scenario],
            timers=[TIMER],
            wording=wording,
            hooks=[Director(shelf), gear],
            find_phrase=shelf.find_phrase,
            translatable=shelf.translatable,
            inspect=shelf.inspect,
            form=OwnDecks(shelf, _variants),
        ),
        Variant(
            name="ideas",
            about=phrase("ideas.about"),
            api=3,
            invitation=phrase("ideas.panel"),
            commands=[ideas.command, scenario],
            wording=wording,
            hooks=[ideas],
            find_phrase=shelf.find_phrase,
        ),
    ]
