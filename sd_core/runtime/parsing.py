"""Reads a message as a command, by a campaign's rules."""

from collections.abc import Sequence

from sd_core.api import Call
from sd_core.engine.library import Library
from sd_core.runtime.logs import log_fault
from sd_core.text import Text


def parse(library: Library, rules: Sequence[str], text: Text) -> Call | None:
    """A parser that fails is passed over, or nobody could turn its rule off."""
    try:
        call: Call | None = library.rulebook(rules).hook.parse(text=text)
    except Exception as error:
        log_fault(f"The parser of the rule {library.culprit(error, rules)} failed", error)
        call = library.rulebook(()).hook.parse(text=text)
    return call
