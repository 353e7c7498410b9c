"""Describes the installed bot as plugins, adapters, admins and players see it.

Each module returns a dictionary from names to facts. They use only what is public, so the same
code describes any release.
"""

from tests.promises.surface import chat, command_line, configuration, python, wording


def describe(example):
    """`example` is a configuration with every section, in which to look for the keys."""
    return {
        **python.modules(),
        **python.hooks(),
        **python.entry_points(),
        **chat.words(*chat.installed_rules()),
        **command_line.commands(),
        **command_line.json_keys(),
        **configuration.keys(example),
        **configuration.platforms(),
        **wording.phrases(wording.files()),
    }
