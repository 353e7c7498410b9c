"""Writes docs/reference.md from the tables that drive the bot. Run it with `make docs`."""

from importlib.metadata import distribution
from pathlib import Path

from sd_core.api import Takes, When, Who
from sd_core.engine.installed.managers import manager_for
from sd_core.engine.installed.registry import Registry
from sd_core.runtime.app.commands import ALWAYS_ON
from sd_core.runtime.app.plugins import VARIANTS
from sd_core.text.spans import plain

PAGE = Path(__file__).with_name("reference.md")
WHO = {Who.ANYONE: "anyone", Who.PLAYER: "players", Who.ZM: "ZM", Who.ZM_OR_ADMIN: "ZM, room admin"}
WHEN = {
    When.ALWAYS: "nothing",
    When.CAMPAIGN: "a campaign",
    When.UNFINISHED: "an unfinished campaign",
    When.SESSION: "a session",
}
WHERE = {None: "", True: ", in private", False: ", in a room"}
TAKES = {Takes.NOTHING: "", Takes.NAME: " NAME", Takes.NAMES: " NAMES", Takes.NUMBER: " N"}
FRAME = """\
# Reference

<!-- Written by `make docs`. Change the tables in the code, not this page. -->

## Rules

Exactly one base ruleset is on. `/rules on NAME` replaces it, or adds any other rule.

{rules}

## Commands

Brackets mark what may be left out. In a chat, `/help COMMAND` gives examples.

{commands}

## Modifiers

They come first in `/risk`, `/odds` and `/amend`. The first word that is not one starts the
description, and so does a colon.

{modifiers}

Of the gear named in one risk, the best counts.

{gear}

## Survivor types

{types}

## Settings

`/set KEY VALUE` changes one for a campaign, and `/set KEY default` takes that back. Later wins: the
default, the base ruleset, the other rules, then `/set`. Times are written `90s`, `10m`, `2h` or
`3 days`.

{settings}
"""


def shipped_registry():
    """Whatever else is installed here stays out of the manual."""
    points = distribution("shotgun-diaries").entry_points.select(group=VARIANTS)
    hooks = (manager_for([point.load()]).hook for point in sorted(points, key=lambda p: p.name))
    return Registry(
        ALWAYS_ON, [each for hook in hooks for each in hook.variants(config={}, folder=Path())]
    )


def table(headings, rows):
    lines = (" | ".join(str(cell).replace("|", "\\|") for cell in row) for row in rows)
    rule = "|---" * (headings.count("|") + 1)
    return "\n".join([f"| {headings} |", f"{rule}|", *(f"| {line} |" for line in lines)])


def code(*words):
    return ", ".join(f"`{word.strip()}`" for word in words)


def reference():
    library = shipped_registry()
    installed, catalogue = library.installed.values(), library.present.catalogue

    def say(words):
        return plain(library.present(words))

    def declared(kind):
        yield from ((each, "") for rule in library.always for each in getattr(rule, kind))
        yield from ((each, code(rule.name)) for rule in installed for each in getattr(rule, kind))

    def command(c, rule):
        line = code(f"/{c.name} {c.usage}", *(f"/{alias}" for alias in c.aliases))
        return line, library.phrases.about(c), WHO[c.who] + WHERE[c.private], WHEN[c.when], rule

    def modifier(m, rule):
        return code(m.word + TAKES[m.takes], *m.aliases), catalogue[f"modifiers.{m.word}"], rule

    def setting(s, rule):
        about = catalogue[f"settings.{s.key}"]
        return code(s.key), about, say(s.range), s.show(s.default), rule

    def row_of(rule):
        values = code(*(f"{key} {value}" for key, value in rule.values.items()))
        return code(rule.name) + " (base)" * rule.base, say(rule.about), values, code(*rule.brings)

    return FRAME.format(
        rules=table("Rule | Is | Sets | Brings", map(row_of, installed)),
        commands=table(
            "Command | Does | For | Needs | Rule", (command(*c) for c in declared("commands"))
        ),
        modifiers=table("Word | Means | Rule", (modifier(*m) for m in declared("modifiers"))),
        gear=table(
            "Gear | Hits on",
            (
                (code(g.word, *g.aliases), f"{g.hits_on}+")
                for g, rule in declared("gear")
                if not rule
            ),
        ),
        types=table("Type | Is", ((code(t.name), say(t.about)) for t, _ in declared("types"))),
        settings=table(
            "Setting | Means | Takes | Default | Rule", (setting(*s) for s in declared("settings"))
        ),
    )


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
