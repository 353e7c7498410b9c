"""Makes a `Variant` of one folder's modules."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from sd_core.api import Variant, load_wording
from sd_core.api.commands import commands_in


def declare(beside: str, modules: Sequence[ModuleType], **more: Any) -> Variant:
    """With the modules' commands and hooks, and the `wording.toml` beside that file."""
    return Variant(
        name=Path(beside).parent.name,
        about="",
        commands=commands_in(*modules),
        hooks=[module for module in modules if hasattr(module, "hookimpl")],
        wording=load_wording(beside),
        **more,
    )
