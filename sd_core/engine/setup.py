"""`/new`, `/rules` and `/set`: the commands that choose what game is played."""

from typing import Any

from sd_core.api import (
    TABLE,
    Ask,
    Campaign,
    Choice,
    Phase,
    Reader,
    Refusal,
    Report,
    Setting,
    Use,
    When,
    Who,
    Words,
    command,
    joined,
    lines,
    phrase,
)
from sd_core.api.events import CampaignStarted
from sd_core.engine.commanding import check_who, require_unfinished
from sd_core.engine.draft import Draft
from sd_core.engine.rulebook import Rulebook, rule_name
from sd_core.engine.scene import Scene
from sd_core.spelling import bare, nearest

_LONGEST_TITLE = 200


@command(
    "new",
    "[RULESET] [title]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    private=False,
    examples=["/new", "/new The Long Winter"],
)
def new(step: Draft[Scene], text: str) -> None:
    assert step.sender
    old, library = step.campaign, step.scene.library
    if old.id and old.phase is not Phase.OVER:
        raise Refusal("new.unfinished", zm=old.zombie_master)
    if not step.scene.may_start:
        raise Refusal("new.admins_only")
    reader, rules = Reader(text), step.rules.names
    if (base := library.installed.get(reader.peek().key)) and base.base:
        reader.take()
        rules = [base.name, *(name for name in base.brings if name in library.installed)]
    title = " ".join(reader.prose().split())
    if len(title) > _LONGEST_TITLE:
        raise Refusal("limit.title", most=_LONGEST_TITLE)
    campaign = Campaign(id=step.scene.new_id(), title=title, rules=list(rules))
    campaign.zm = campaign.enrol(step.sender).id
    step.turn_to(campaign)
    step.undoable = False
    report = Report(
        phrase("new.titled" if title else "new.started", title=title, zm=step.sender.name),
        phrase("new.rules", rules=joined(rules, ", ")),
        phrase("new.next"),
    )
    step.emit(CampaignStarted(), report, to=TABLE)


@command("rules", who=Who.ANYONE, when=When.ALWAYS)
def list_rules(step: Draft[Scene], text: str) -> None:
    if Reader(text):
        name = nearest(rule_name(text), step.scene.library.installed)
        raise Refusal("rules.on_or_off", rule=name or "NAME")
    on = step.rules.names
    installed = step.scene.library.installed.values()
    rows = [
        phrase("rules.is_on" if v.name in on else "rules.is_off", rule=v.name, about=v.about)
        for v in installed
    ]
    choices = []
    if step.campaign.id and step.campaign.phase is not Phase.OVER:
        choices = [*_switches(step, "on"), *_switches(step, "off")]
    step.answer(lines(phrase("rules.heading"), *rows), choices)


@command("rules on", "NAME", who=Who.ZM_OR_ADMIN)
def rules_on(step: Draft[Scene], text: str) -> None:
    name, library = _rule(step, text, "on"), step.scene.library
    if name in step.campaign.rules:
        step.answer(phrase("rules.already_on", rule=name))
        return
    rules = library.switched_on(step.campaign.rules, name)
    replaced = joined((each for each in step.campaign.rules if each not in rules), ", ")
    key = "rules.replaced" if replaced else "rules.now_on"
    _switch(step, rules, phrase(key, rule=name, old=replaced, about=library.installed[name].about))


@command("rules off", "NAME", who=Who.ZM_OR_ADMIN)
def rules_off(step: Draft[Scene], text: str) -> None:
    name, library = _rule(step, text, "off"), step.scene.library
    if name not in step.campaign.rules:
        step.answer(phrase("rules.already_off", rule=name))
        return
    if name in library.installed and library.installed[name].base:
        others = [
            each.name for each in library.installed.values() if each.base and each.name != name
        ]
        raise Refusal("rules.base", rule=name, other=others[0] if others else "NAME")
    rules = [each for each in step.campaign.rules if each != name]
    library.require_all(rules)
    _switch(step, rules, phrase("rules.now_off", rule=name))


def _rule(step: Draft[Scene], text: str, switch: str) -> str:
    if not (name := rule_name(text)):
        raise Ask(phrase("rules.which", switch=switch), _switches(step, switch))
    known = [*step.scene.library.installed, *(step.rules.missing if switch == "off" else [])]
    if name not in known:
        guess = nearest(name, known)
        key = "rules.guess" if guess else "rules.unknown"
        raise Refusal(key, typed=text[:40], switch=switch, rule=guess or "")
    return name


def _switches(step: Draft[Scene], switch: str) -> list[Choice]:
    on = step.rules.names
    return [
        Choice(
            phrase(f"rules.turn_{switch}", rule=v.name), f"/rules {switch} {v.name}", use=Use.EACH
        )
        for v in step.scene.library.installed.values()
        if (v.name not in on if switch == "on" else v.name in on and not v.base)
    ]


def _switch(step: Draft[Scene], rules: list[str], result: Words) -> None:
    """Says what changes: settings, and the commands that come and go."""
    old, overrides = step.rules, step.campaign.settings
    step.campaign.rules = rules
    new = step.rules
    changes = [
        phrase("rules.setting", setting=key, value=setting.show(value))
        for key, setting in new.settings.items()
        if (value := new.value(setting, overrides)) != old.value(setting, overrides)
    ]
    gained, lost = _commands_only_in(new, old), _commands_only_in(old, new)
    detail = lines(
        joined(changes),
        phrase("rules.gained", commands=gained) if gained else "",
        phrase("rules.lost", commands=lost) if lost else "",
    )
    step.announce(Report(result, detail), to=TABLE, aside=True)


def _commands_only_in(rules: Rulebook, other: Rulebook) -> Words:
    names = (word for word, each in rules.commands.items() if word == each.name)
    return joined((f"/{name}" for name in names if name not in other.commands), " ")


@command(
    "set",
    "[KEY VALUE]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    examples=["/set", "/set clock_every 15m", "/set clock_every default"],
)
def set_value(step: Draft[Scene], text: str) -> None:
    if not Reader(text):
        rows = (_describe(step, setting) for setting in step.rules.settings.values())
        step.answer(lines(phrase("set.heading"), *rows))
        return
    setting, typed = _setting(step, text)
    if not typed:
        options = ["on", "off", "default"] if setting.kind == "switch" else []
        raise Ask(
            lines(_describe(step, setting), phrase("set.takes", range=setting.range)),
            [Choice(option, f"/set {setting.key} {option}") for option in options],
            completes="" if options else f"/set {setting.key}",
        )
    require_unfinished(step)
    check_who(step, Who.ZM_OR_ADMIN, "set")
    overrides = step.campaign.settings
    before = dict(overrides)
    if bare(typed) == "default":
        overrides.pop(setting.key, None)
    else:
        overrides[setting.key] = setting.read(typed)
    words = phrase("set.now", setting=setting.key, value=setting.show(step.setting(setting)))
    if overrides == before:
        step.answer(words)
    else:
        step.announce(words, to=TABLE, aside=True)


def _setting(step: Draft[Scene], text: str) -> tuple[Setting[Any], str]:
    """Reads the key, also when it is typed with spaces or hyphens, and returns the rest."""
    reader, rules = Reader(text.replace("=", " ", 1)), step.rules
    typed = reader.peek().typed
    key = ""
    while reader and reader.at < 3:
        key = "_".join(filter(None, [key, reader.take().key.replace("-", "_")]))
        if key in rules.settings:
            return rules.settings[key], reader.prose()
        if key in rules.resting_settings:
            raise Refusal("rules.word_is_off", word=key, rule=rules.resting_settings[key])
    guess = nearest(typed, rules.settings)
    raise Refusal("set.guess" if guess else "set.unknown", typed=typed[:40], setting=guess or "")


def _describe(step: Draft[Scene], setting: Setting[Any]) -> Words:
    return phrase(
        "set.changed" if setting.key in step.campaign.settings else "set.row",
        setting=setting.key,
        value=setting.show(step.setting(setting)),
        about=step.wording(f"settings.{setting.key}"),
    )
