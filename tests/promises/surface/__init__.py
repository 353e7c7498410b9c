"""Describes the installed bot as plugins, adapters, admins and players see it.

Each module returns a dictionary from names to facts. They use only what is public, so the same
code describes any release.
"""

from tests.promises.surface import (
    chat,
    command_line,
    configuration,
    data_files,
    python,
    reports,
    wording,
)


def describe(example):
    """`example` is a configuration with every section, in which to look for the keys."""
    surface = {
        **python.modules(),
        **python.hooks(),
        **python.entry_points(),
        **chat.words(*chat.installed_rules()),
        **command_line.commands(),
        **command_line.json_keys(),
        **configuration.keys(example),
        **configuration.platforms(),
        **configuration.variables(example),
        **wording.phrases(wording.files()),
        **data_files.decks(),
        **data_files.languages(),
    }
    # Release 1 has neither.
    if "shotgun-diaries simulate" in surface:
        surface |= reports.directed_games()
    if "shotgun-diaries status" in surface:
        surface |= reports.monitoring()
    return surface
