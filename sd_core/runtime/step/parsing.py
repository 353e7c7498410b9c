"""Reads a message as a command, by a campaign's rules."""

import re
from collections.abc import Sequence

from sd_core.api import Call
from sd_core.engine.installed.registry import Registry
from sd_core.engine.step.dispatch import culprit
from sd_core.runtime.system.logs import log_fault
from sd_core.runtime.system.watchdog import time_limit
from sd_core.text.spans import Text, is_action, plain

_RULES_OFF = re.compile(r"\W{0,9}rules\s+off\b", re.IGNORECASE)


def parse(registry: Registry, rules: Sequence[str], text: Text) -> Call | None:
    """The one place that decides whether a text is a command.

    A rule's parser is skipped if it fails, and is not shown `/rules off`, or nobody could turn
    that rule off.
    """
    if is_action(text):
        return None
    asked = () if _RULES_OFF.match(plain(text)) else rules
    try:
        with time_limit():
            call: Call | None = registry.rulebook(asked).hook.parse(text=text)
    except Exception as error:
        log_fault(f"The parser of the rule {culprit(registry, error, rules)} failed", error)
        call = registry.rulebook(()).hook.parse(text=text)
    if call and call.spaced and call.name not in registry.rulebook(rules).commands:
        return None
    return call
