"""`/rules show`: a rule in plain sentences, and as a file to add in another room."""

from collections.abc import Iterable, Iterator

import tomli_w

from sd_core.api import (
    Chronicle,
    Command,
    Document,
    Phase,
    Variant,
    When,
    Who,
    Words,
    command,
    joined,
    lines,
    phrase,
    term,
)
from sd_core.api.words import rule_term
from sd_core.engine.commands.switching import named_rule, rule_row, switches
from sd_core.engine.step.draft import Draft

_MOST_SENTENCES = 30


@command("rules show", "NAME", who=Who.ANYONE, when=When.ALWAYS)
def show_rule(step: Draft, text: str) -> None:
    rule = step.context.registry.installed[named_rule(step, text, "show")]
    explain(step, rule)
    if rule.source and step.campaign.id:
        step.send_file("rule", phrase("show.file"), [rule.name, tomli_w.dumps(rule.source)])


def explain(step: Draft, rule: Variant) -> None:
    """What the rule is for, what it does, and what it brings. It need not be on."""
    said = [*_general(step, rule), *rule.sentences()]
    more = len(said) - _MOST_SENTENCES
    settings = joined((term("setting", each.key) for each in rule.settings), ", ")
    words = lines(
        rule_row(step, rule),
        *said[:_MOST_SENTENCES],
        phrase("show.more", count=more) if more > 0 else "",
        # A rule that is written as data has told of its actions in its sentences.
        "" if rule.source else command_rows(step, rule.commands),
        phrase("help.settings", settings=settings) if settings else "",
    )
    can_switch = step.campaign.id and step.campaign.phase is not Phase.OVER
    step.answer(words, [c for c in switches(step, "on") if can_switch and c.arguments == rule.name])


def command_rows(step: Draft, commands: Iterable[Command]) -> Words:
    about = step.context.language.about
    return lines(*(phrase("help.move", line=f"/{c.name}", about=about(c)) for c in commands))


def _general(step: Draft, rule: Variant) -> Iterator[Words]:
    everything = (*step.context.registry.everything, rule)
    settings = {setting.key: setting for each in everything for setting in each.settings}
    for needed in rule.requires:
        yield phrase("show.requires", rule=rule_term(needed))
    for key, text in rule.values.items():
        value = settings[key].in_words(settings[key].read(text))
        about = step.wording(f"settings.{key}") or key
        yield phrase("show.sets", setting=term("setting", key), value=value, about=about)


def write_rule(chronicle: Chronicle) -> Document:
    name, toml = chronicle.options
    return Document(f"{name}.rule.toml", "application/toml", toml.encode())
