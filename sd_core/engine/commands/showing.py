"""`/rules show`: a rule in plain sentences, and as a file to add in another room."""

from collections.abc import Iterator

import tomli_w

from sd_core.api import (
    Chronicle,
    Document,
    Variant,
    When,
    Who,
    Words,
    command,
    lines,
    phrase,
    term,
)
from sd_core.engine.commands.setup import named_rule
from sd_core.engine.step.draft import Draft

_MOST_SENTENCES = 30


@command("rules show", "NAME", who=Who.ANYONE, when=When.ALWAYS)
def show_rule(step: Draft, text: str) -> None:
    rule = step.context.registry.installed[named_rule(step, text, "show")]
    said = [*_general(step, rule), *rule.sentences()]
    more = len(said) - _MOST_SENTENCES
    key = "rules.is_on" if rule.name in step.rules.names else "rules.is_off"
    step.answer(
        lines(
            phrase(key, rule=term("rule", rule.name), about=rule.about),
            *said[:_MOST_SENTENCES],
            phrase("show.more", count=more) if more > 0 else "",
        )
    )
    if rule.source and step.campaign.id:
        step.send_file("rule", phrase("show.file"), [rule.name, tomli_w.dumps(rule.source)])


def _general(step: Draft, rule: Variant) -> Iterator[Words]:
    everything = (*step.context.registry.everything, rule)
    settings = {setting.key: setting for each in everything for setting in each.settings}
    for needed in rule.requires:
        yield phrase("show.requires", rule=term("rule", needed))
    for key, text in rule.values.items():
        value = settings[key].in_words(settings[key].read(text))
        about = step.wording(f"settings.{key}") or key
        yield phrase("show.sets", setting=term("setting", key), value=value, about=about)


def write_rule(chronicle: Chronicle) -> Document:
    name, toml = chronicle.options
    return Document(f"{name}.rule.toml", "application/toml", toml.encode())
