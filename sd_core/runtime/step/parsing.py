"""Reads a message as a command, by a campaign's rules."""

from collections.abc import Sequence

from sd_core.api import Call
from sd_core.engine.installed.registry import Registry
from sd_core.engine.installed.result_checks import BrokenRule
from sd_core.engine.step.dispatch import culprit
from sd_core.runtime.system.logs import log_fault
from sd_core.runtime.system.watchdog import time_limit
from sd_core.text.spans import Text


def parse(registry: Registry, rules: Sequence[str], text: Text) -> Call | None:
    """The one place that decides whether a text is a command.

    A plugin's parser that fails is skipped, or nobody could turn its rule off.
    """
    try:
        with time_limit():
            call: Call | None = registry.rulebook(rules).hook.parse(text=text)
        if not isinstance(call, Call | None):
            raise BrokenRule(None)
    except Exception as error:
        log_fault(f"The parser of the rule {culprit(registry, error, rules)} failed", error)
        call = registry.rulebook(()).hook.parse(text=text)
    if call and call.spaced and call.name not in registry.rulebook(rules).commands:
        return None
    return call
