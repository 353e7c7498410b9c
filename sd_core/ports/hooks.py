"""The hooks of an entry point in the group `shotgun_diaries.adapters`."""

import pluggy

from sd_core.ports.adapter import Platform
from sd_core.ports.local import Terminal

hookspec = pluggy.HookspecMarker("shotgun_diaries")
hookimpl = pluggy.HookimplMarker("shotgun_diaries")
"""Marks a function as the hook of its name."""


@hookspec(firstresult=True)
def platform() -> Platform | None:
    """Declares a chat platform."""


@hookspec(firstresult=True)
def terminal() -> Terminal | None:
    """Declares the table that `play` opens."""
