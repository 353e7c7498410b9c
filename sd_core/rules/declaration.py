"""Each folder of the shared rules as a `Variant`."""

from pathlib import Path
from types import ModuleType
from typing import Any

from sd_core.api import Variant, load_wording
from sd_core.api.commands import commands_in
from sd_core.api.settings import SHARED_SETTINGS
from sd_core.rules import parser
from sd_core.rules.counters import showing
from sd_core.rules.risk import card, modifiers, plain_dice, pools, risks, secret
from sd_core.rules.stage import calls, casting
from sd_core.rules.survivors import fate, fear, fixes, joining, sheets, veterans
from sd_core.rules.table import absence, awaited, groups, notes, players, safety, whispers
from sd_core.rules.time import clock, sanctuary, sessions
from sd_core.rules.views import overview, panel, stats
from sd_core.rules.writing import diary, recap, sealed, striking, talk, truths, voices


def _declare(*modules: ModuleType, **more: Any) -> Variant:
    """With the modules' commands and hooks, and the `wording.toml` beside them."""
    file = str(modules[0].__file__)
    return Variant(
        name=Path(file).parent.name,
        about="",
        commands=commands_in(*modules),
        hooks=[module for module in modules if hasattr(module, "hookimpl")],
        wording=load_wording(file),
        **more,
    )


# Help lists the commands in this order, and the choices that an event offers follow it too.
SHARED_RULES = (
    _declare(parser, settings=SHARED_SETTINGS),
    _declare(
        risks, card, plain_dice, secret, pools, modifiers=modifiers.MODIFIERS, gear=modifiers.GEAR
    ),
    _declare(diary, truths, sealed, voices, talk, striking, recap, settings=[talk.KEEP]),
    _declare(casting, calls),
    _declare(joining, fear, sheets, fate, fixes, veterans, types=joining.TYPES),
    _declare(sanctuary, sessions, clock),
    _declare(
        *(groups, players, absence, awaited, notes, whispers, safety),
        settings=[awaited.NUDGE_AFTER],
        timers=[awaited.NUDGE, absence.RETURN],
    ),
    _declare(overview, stats, panel),
    _declare(showing),
)
