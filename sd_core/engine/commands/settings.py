"""`/set`: shows the settings, and changes one."""

from typing import Any

from sd_core.api import (
    TABLE,
    Ask,
    Choice,
    Reader,
    Refusal,
    Setting,
    SettingChanged,
    When,
    Who,
    Words,
    command,
    lines,
    phrase,
    term,
)
from sd_core.api.words import rule_term
from sd_core.engine.step.calls import check_when, check_who
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.guessing import line_choice, nearest_term


@command(
    "set",
    "[KEY VALUE]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    examples=["/set", "/set clock_every 15m", "/set clock_every default"],
)
def set_value(step: Draft, text: str) -> None:
    if not Reader(text):
        rows = (_describe(step, setting) for setting in step.rules.settings.values())
        step.answer(lines(phrase("set.heading"), *rows))
        return
    setting, typed = _setting(step, text)
    if not typed:
        options = ["on", "off"] if setting.kind == "switch" else setting.words
        raise Ask(
            lines(_describe(step, setting), phrase("set.takes", range=setting.range)),
            [
                Choice(term("value", option), "/set", arguments=f"{setting.key} {option}")
                for option in ([*options, "default"] if options else [])
            ],
            completes="" if options else f"/set {setting.key}",
        )
    check_when(step, When.UNFINISHED)
    check_who(step, Who.ZM_OR_ADMIN, "set")
    overrides = step.campaign.settings
    before = dict(overrides)
    if step.vocabulary.means(typed, "default"):
        overrides.pop(setting.key, None)
    else:
        overrides[setting.key] = setting.read(typed, step.vocabulary)
    words = phrase(
        "set.now",
        setting=term("setting", setting.key),
        value=setting.in_words(step.setting(setting)),
    )
    if overrides == before:
        step.answer(words)
    else:
        step.announce(words, to=TABLE, aside=True)
        step.emit(SettingChanged(setting.key), None, to=TABLE)


def _setting(step: Draft, text: str) -> tuple[Setting[Any], str]:
    """Reads the key, also when it is typed with spaces or hyphens, and returns the rest."""
    reader, rules = Reader(text.replace("=", " ", 1)), step.rules
    typed = reader.peek().typed
    key = ""
    while reader and reader.at < 3:
        key = "_".join(filter(None, [key, reader.take().key.replace("-", "_")]))
        meant = step.vocabulary.english("setting", key)
        if meant in rules.settings:
            return rules.settings[meant], reader.prose()
        if rule := rules.disabled_settings.get(meant):
            raise Refusal("rules.word_is_off", word=term("setting", meant), rule=rule_term(rule))
    guess = nearest_term(step, "setting", typed, rules.settings)
    refusal = Refusal(
        "set.guess" if guess else "set.unknown", typed=typed[:40], setting=guess or ""
    )
    value = text.partition(typed)[2].strip(" =")
    mended = [("set", f"{guess} {value}".strip())] if guess else []
    if step.vocabulary.english("command", f"fix {typed}") in rules.commands:
        mended.insert(0, ("fix", text))
    raise refusal.offering(*(line_choice(step, *each) for each in mended))


def _describe(step: Draft, setting: Setting[Any]) -> Words:
    return phrase(
        "set.changed" if setting.key in step.campaign.settings else "set.row",
        setting=term("setting", setting.key),
        value=setting.in_words(step.setting(setting)),
        about=step.wording(f"settings.{setting.key}"),
    )
