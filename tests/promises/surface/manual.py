"""Leaves out the members that a release's manual does not promise.

All of `sd_core.ports` is promised, and so are the values of an enum and the fields of an event.
Another class promises the members that the manual lists for it, or if it lists none, its fields.
"""

import re
from collections import defaultdict


def promised(surface, docs):
    listed = _listed_members(docs)
    kept = dict(surface)
    for name, facts in surface.items():
        module, _, owner = name.partition(".")
        if module not in ("api", "testing") or "bases" not in facts or "Enum" in facts["bases"]:
            continue
        members = {key.rpartition(".")[2] for key in surface if key.startswith(f"{name}.")}
        fields, chosen = set(facts.get("fields", ())), listed[owner] & members
        if not chosen or "Event" in facts["bases"]:
            chosen |= fields
        for member in members - chosen:
            del kept[f"{name}.{member}"]
        kept[name] = _without(fields - chosen, facts)
    return kept


def _listed_members(docs):
    """From rows such as "`Step.roll` | ..." and "`Player` | `id`, `name`"."""
    listed = defaultdict(set)
    for page in docs.rglob("*.md"):
        for cells in re.findall(r"(?m)^\| (`.*?) \| (.*) \|$", page.read_text("utf-8")):
            names, words = (re.findall(r"`(.*?)`", cell) for cell in cells)
            if len(names) == 1:
                listed[names[0]].update(words)
            for owner, _, member in (name.partition(".") for name in names):
                listed[owner].add(member)
    return listed


def _without(private, facts):
    if not private:
        return facts
    facts = facts | {"fields": [name for name in facts["fields"] if name not in private]}
    parameters = facts.pop("parameters")
    # A class that needs a private field is not for plugins to make.
    if all("default" in parameters[name] for name in private):
        facts["parameters"] = {name: p for name, p in parameters.items() if name not in private}
    return facts
