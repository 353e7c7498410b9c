"""The part of the configuration that steps depend on. A reload replaces it as a whole."""

from msgspec import Struct

from sd_core.engine.installed.registry import Registry


class GameOptions(Struct, frozen=True, kw_only=True):
    """Which rules there are, and who may start a game."""

    registry: Registry
    default_rules: list[str]
    anyone_may_start: bool = True
    solo: bool = True
    own_rules: str = "zm"
    operators: frozenset[str] = frozenset()
