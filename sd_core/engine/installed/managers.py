"""A pluggy manager for some rules' hooks."""

from collections.abc import Iterable, Iterator
from inspect import isasyncgenfunction, iscoroutinefunction
from typing import Any

import pluggy

from sd_core.api import hooks


def manager_for(plugins: Iterable[object]) -> pluggy.PluginManager:
    """The last plugin is called first. Raises for a hook that is misspelt or asynchronous."""
    manager = pluggy.PluginManager("shotgun_diaries")
    manager.add_hookspecs(hooks)
    for number, plugin in enumerate(plugins):
        if not manager.is_registered(plugin):
            manager.register(plugin, name=f"{getattr(plugin, '__name__', 'hooks')} ({number})")
    manager.check_pending()
    for function in hook_functions(manager):
        if iscoroutinefunction(function) or isasyncgenfunction(function):
            raise TypeError(f"the hook {function.__name__} is async, and hooks may not be")
    return manager


def hook_functions(manager: pluggy.PluginManager) -> Iterator[Any]:
    for caller in vars(manager.hook).values():
        yield from (each.function for each in caller.get_hookimpls())
