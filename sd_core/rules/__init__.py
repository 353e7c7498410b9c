"""What every variant shares. It is a plugin like the others, always on and last in line."""

from sd_core.api import Variant, load_wording
from sd_core.api.commands import commands_in
from sd_core.api.settings import SHARED_SETTINGS
from sd_core.rules import (
    card,
    clock,
    diary,
    fate,
    fear,
    fixes,
    groups,
    joining,
    modifiers,
    overview,
    panel,
    parser,
    plain_dice,
    players,
    pools,
    recap,
    risks,
    sanctuary,
    sessions,
    sheets,
    stats,
    voices,
)

# In the order that help and menus list their commands.
_MODULES = (
    joining, risks, card, sanctuary, diary, voices, fear, groups, overview, sheets, recap, stats,
    panel, plain_dice, sessions, clock, fate, fixes, players, pools, parser,
)  # fmt: skip

SHARED_RULES = Variant(
    name="shared",
    about="",
    settings=SHARED_SETTINGS,
    commands=commands_in(*_MODULES),
    modifiers=modifiers.MODIFIERS,
    gear=modifiers.GEAR,
    types=joining.TYPES,
    wording=load_wording(__file__),
    hooks=[module for module in _MODULES if hasattr(module, "hookimpl")],
)
