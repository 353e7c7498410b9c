"""Finds where today's surface breaks the promises in a release's record.

Both are dictionaries from a name, such as `api.Step.roll` or `command /risk`, to facts about it.
Most facts must stay equal. A list may grow, and `_HOLDS` has the other exceptions.
"""

import operator

_HOLDS = {
    "least": operator.ge,
    "most": operator.le,
    "abstract": lambda was, now: set(now) <= set(was),
    "required": lambda was, now: set(now) <= set(was),
}


def breaks(promises, today):
    """One line for each."""
    return [
        f"{name}: {fault}"
        for name, facts in promises.items()
        for fault in _faults(facts, _find(name, today))
    ]


def _find(name, today):
    """What a rule had, such as `forum: command /yes`, may now be there for all rules."""
    return today.get(name, today.get(name.rpartition(": ")[2]))


def _faults(promised, facts):
    if facts is None:
        yield "is gone"
        return
    for fact, was in promised.items():
        now = facts.get(fact)
        if fact == "parameters" and now is not None:
            yield from _parameter_faults(was, now)
        elif fact not in facts or not _holds(fact, was, now):
            yield f"{fact} was {was!r}, and is {now!r}"


def _holds(fact, was, now):
    if fact in _HOLDS:
        return _HOLDS[fact](was, now)
    return set(was) <= set(now) if isinstance(was, list) else was == now


def _parameter_faults(promised, parameters):
    """Every call that worked must still work, and mean the same."""
    for name, was in promised.items():
        if name not in parameters:
            yield f"the parameter {name} is gone"
            continue
        for fact, value in was.items():
            if (now := parameters[name].get(fact)) != value:
                yield f"the {fact} of {name} was {value!r}, and is {now!r}"
    for name, now in parameters.items():
        if name not in promised and "default" not in now and not name.startswith("*"):
            yield f"the new parameter {name} has no default"
