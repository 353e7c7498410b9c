"""`/new`, `/rules` and `/set`: the commands that choose what game is played."""

from collections.abc import Collection
from typing import Any

from sd_core.api import (
    TABLE,
    Ask,
    Campaign,
    CampaignStarted,
    Choice,
    Phase,
    Reader,
    Refusal,
    Report,
    RuleSwitched,
    Setting,
    SettingChanged,
    Step,
    Use,
    When,
    Who,
    Words,
    command,
    hookimpl,
    joined,
    lines,
    phrase,
    term,
)
from sd_core.api.commands import Which
from sd_core.api.events import Notice
from sd_core.api.model import OwnRule, new_stand_in
from sd_core.api.moves.survival import latest_living
from sd_core.api.settings import SURVIVORS_EACH
from sd_core.api.words import to_type
from sd_core.engine.installed.rulebook import Rulebook, rule_name
from sd_core.engine.step.calls import check_who, require_unfinished
from sd_core.engine.step.context import StepContext
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.guessing import line_choice
from sd_core.text.spelling import nearest

_LONGEST_TITLE = 200
_SOLO_PARTY = 3


@command(
    "new",
    "[RULESET] [title]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    which=Which.NONE,
    examples=["/new", "/new The Long Winter"],
)
def new(step: Draft, text: str) -> None:
    assert step.sender
    context, old = step.context, step.campaign
    registry = context.registry.shared
    _require_room_for_a_campaign(step)
    reader = Reader(text)
    rules = list(context.solo_rules if context.direct else step.rules.names)
    rules = [name for name in rules if context.direct or name not in old.own_rules]
    asked_for_the_bot = _take_zm_rule(step, reader)
    if (
        base := registry.installed.get(step.vocabulary.english("rule", reader.peek().key))
    ) and base.base:
        reader.take()
        rules = [base.name, *(name for name in base.brings if name in registry.installed)]
    asked_for_the_bot = asked_for_the_bot or _take_zm_rule(step, reader)
    title = " ".join(reader.prose().split())
    has_no_zm = context.direct or asked_for_the_bot
    if has_no_zm and registry.zm_rule and not _replaces_zm(registry.rulebook(rules)):
        rules = registry.switched_on(rules, registry.zm_rule)
    if len(title) > _LONGEST_TITLE:
        raise Refusal("limit.title", most=_LONGEST_TITLE)
    campaign = Campaign(id=context.new_id(), title=title, rules=rules, solo=context.direct)
    campaign.zm = campaign.enrol(step.sender).id
    if campaign.solo:
        campaign.settings[SURVIVORS_EACH.key] = _SOLO_PARTY
    if not step.private:
        campaign.slots = {name: slot for name, slot in old.slots.items() if slot.inherited}
        _inherit_own_rules(context, old, campaign)
    step.turn_to(campaign)
    step.skip_undo()
    step.private = False
    _seat_the_zm(step)
    step.emit(CampaignStarted(), _opening(step), to=TABLE)
    if campaign.has_zm and registry.zm_rule:
        offer = Choice(phrase("new.let_the_bot"), "/rules on", arguments=registry.zm_rule)
        step.answer("", [offer], to=TABLE)
    if own := campaign.own_rules:
        offers = [each for each in _switches(step, "on") if each.arguments in own]
        step.answer(phrase("own.inherited", rules=joined(own, ", ")), offers, to=TABLE)


def _inherit_own_rules(context: StepContext, old: Campaign, new: Campaign) -> None:
    """They start turned off."""
    for name, rule in old.own_rules.items():
        if name not in new.rules and (text := context.text_of(old.id, rule.id)):
            new.own_rules[name], context.new_texts[rule.id] = rule, text


def _take_zm_rule(step: Draft, reader: Reader) -> bool:
    """No other add-on is read here: `/new Infection Point` is only a title."""
    is_named = bool(reader) and _rule_name(step, reader.peek().key) == step.context.registry.zm_rule
    word, following = reader.peek(), reader.peek(1)
    # In `Director of the Dead`, it starts the title.
    if not is_named or (word.typed.istitle() and following.typed.islower() and not following.gap):
        return False
    reader.take()
    return True


def _require_room_for_a_campaign(step: Draft) -> None:
    context, old = step.context, step.campaign
    if context.direct:
        if not context.may_play_solo:
            raise Refusal("where.room", command="new")
        if context.has_solo_game:
            raise Refusal("new.unfinished_solo")
    elif old.id and old.phase is not Phase.OVER:
        key = "new.unfinished" if old.has_zm else "new.unfinished_hosted"
        raise Refusal(key, zm=old.zombie_master)
    elif not context.may_start:
        raise Refusal("new.admins_only")


def _opening(step: Step) -> Report:
    campaign, title = step.campaign, step.campaign.title
    if campaign.has_zm:
        key = "new.titled" if title else "new.started"
    else:
        key = "new.hosted_titled" if title else "new.hosted"
    return Report(
        phrase(key, title=title, zm=campaign.zombie_master),
        phrase("new.rules", rules=joined(map(_rule_term, campaign.rules), ", ")),
        phrase("new.next" if campaign.has_zm else "new.next_solo"),
    )


def _rule_term(name: str) -> Words:
    return term("rule", name)


def _replaces_zm(rules: Rulebook) -> bool:
    return any(variant.replaces_zm for variant in rules.variants)


def _seat_the_zm(step: Draft) -> Words:
    """Makes the ZM the host, or the host the ZM, if the rules now in force call for that."""
    campaign = step.campaign
    if campaign.has_zm and _replaces_zm(step.rules):
        host = campaign.zombie_master
        campaign.zm, campaign.host, campaign.stand_in = 0, host.id, new_stand_in()
        if host.active and not campaign.survivor(host.active).player:
            host.active = latest_living(campaign, host)
        return phrase("rules.zm_leaves", host=host)
    if not campaign.has_zm and not _replaces_zm(step.rules):
        campaign.zm, campaign.host, campaign.stand_in = campaign.host, 0, None
        record_the_chair(step)
        return phrase("rules.zm_returns", zm=campaign.zombie_master)
    return ""


def record_the_chair(step: Step) -> None:
    """The chair gives the game's secrets, so `/undo` must not hide that it was taken."""
    step.keep(
        Notice(), Report(phrase("rules.chair_taken", zm=step.campaign.zombie_master)), to=TABLE
    )


@hookimpl(trylast=True)
def panel(step: Draft) -> list[Choice] | None:
    if not step.is_zm or step.campaign.phase is Phase.OVER:
        return None
    return [
        Choice(rule.invitation, "/rules on", step.player, Use.EACH, arguments=rule.name)
        for rule in step.context.registry.installed.values()
        if rule.invitation and rule.name not in step.campaign.rules
    ]


@command("rules", who=Who.ANYONE, when=When.ALWAYS)
def list_rules(step: Draft, text: str) -> None:
    if Reader(text):
        first = Reader(text).peek().typed
        name = _nearest(step, "rule", first, step.context.registry.installed)
        switch = "off" if name in step.rules.names else "on"
        choices = [c for c in _switches(step, switch) if c.arguments == name]
        explain = Choice(to_type(f"/help {name or 'rules'}"), "/help", arguments=name or "rules")
        raise Refusal("rules.on_or_off", rule=name or "NAME").offering(explain, *choices)
    on = step.rules.names
    installed = step.context.registry.installed.values()
    rows = [
        phrase(
            "rules.is_on" if v.name in on else "rules.is_off",
            rule=_rule_term(v.name),
            about=v.about,
        )
        for v in installed
    ]
    choices = []
    if step.campaign.id and step.campaign.phase is not Phase.OVER:
        choices = [*_switches(step, "on"), *_switches(step, "off")]
        if not step.campaign.own_rules and step.context.own_rules_for != "nobody":
            rows.append(phrase("own.none"))
    step.answer(lines(phrase("rules.heading"), *rows), choices)


@command("rules on", "NAME", who=Who.ZM_OR_ADMIN)
def rules_on(step: Draft, text: str) -> None:
    name, registry = named_rule(step, text, "on"), step.context.registry
    if name in step.rules.names:
        step.answer(phrase("rules.already_on", rule=_rule_term(name)))
        return
    rules = registry.switched_on(step.campaign.rules, name)
    replaced = joined((_rule_term(each) for each in step.campaign.rules if each not in rules), ", ")
    key = "rules.replaced" if replaced else "rules.now_on"
    switch(
        step,
        rules,
        phrase(key, rule=_rule_term(name), old=replaced, about=registry.installed[name].about),
    )
    step.emit(RuleSwitched(name, on=True), None, to=TABLE)


@command("rules off", "NAME", who=Who.ZM_OR_ADMIN)
def rules_off(step: Draft, text: str) -> None:
    name, registry = named_rule(step, text, "off"), step.context.registry
    if name not in step.campaign.rules:
        step.answer(phrase("rules.already_off", rule=_rule_term(name)))
        return
    if name in registry.installed and registry.installed[name].base:
        others = [
            each.name for each in registry.installed.values() if each.base and each.name != name
        ]
        raise Refusal("rules.base", rule=_rule_term(name), other=others[0] if others else "NAME")
    rules = [each for each in step.campaign.rules if each != name]
    registry.require_all(rules)
    if step.campaign.solo and name in registry.installed and registry.installed[name].replaces_zm:
        raise Refusal("rules.solo_needs_zm", rule=_rule_term(name))
    # The rule may tidy up first. If it fails or refuses, the step runs again without its hooks.
    step.emit(RuleSwitched(name, on=False), None, to=TABLE)
    switch(step, rules, phrase("rules.now_off", rule=_rule_term(name)))


def _rule_name(step: Step, text: str) -> str:
    if rule_name(text) in step.campaign.own_rules:
        return rule_name(text)
    return rule_name(step.vocabulary.english("rule", text[:100]) or text)


def named_rule(step: Draft, text: str, way: str) -> str:
    if not (name := _rule_name(step, text)):
        raise Ask(phrase("rules.which", switch=way), _switches(step, way))
    unread = {"off": step.rules.missing, "remove": list(step.campaign.own_rules)}
    known = [*step.context.registry.installed, *unread.get(way, [])]
    if name not in known:
        guess = _nearest(step, "rule", name, known)
        key = "rules.guess" if guess else "rules.unknown"
        raise Refusal(key, typed=text[:40], switch=way, rule=guess or "")
    return name


def _nearest(step: Step, kind: str, typed: str, known: Collection[str]) -> str | None:
    """In English, though it may be a word of the room's language that came nearest."""
    own = {k: word for k, word in step.vocabulary.meanings.get(kind, {}).items() if word in known}
    guess = nearest(typed, [*own, *known])
    return guess and own.get(guess, guess)


def _switches(step: Draft, way: str) -> list[Choice]:
    on = step.rules.names
    if way in ("show", "try"):
        names = [n for n, v in step.context.registry.installed.items() if way == "show" or v.parts]
        return [Choice(_rule_term(n), f"/rules {way}", use=Use.EACH, arguments=n) for n in names]
    return [
        Choice(
            phrase(f"rules.turn_{way}", rule=_rule_term(v.name)),
            f"/rules {way}",
            use=Use.EACH,
            arguments=v.name,
        )
        for v in step.context.registry.installed.values()
        if (v.name not in on if way == "on" else v.name in on and not v.base)
    ]


def switch(
    step: Draft,
    rules: list[str],
    result: Words,
    *,
    own: dict[str, OwnRule] | None = None,
) -> None:
    """Says what changes: settings, and the commands that come and go."""
    old, campaign = step.rules, step.campaign
    campaign.rules, campaign.own_rules = rules, campaign.own_rules if own is None else own
    step.open_rulebook()
    new = step.rules
    changes = [
        phrase("rules.setting", setting=term("setting", key), value=setting.in_words(value))
        for key, setting in new.settings.items()
        if (value := new.value(setting, campaign)) != old.value(setting, campaign)
    ]
    gained, lost = _commands_only_in(new, old), _commands_only_in(old, new)
    detail = lines(
        _seat_the_zm(step),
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
    require_unfinished(step)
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
            raise Refusal("rules.word_is_off", word=term("setting", meant), rule=_rule_term(rule))
    guess = _nearest(step, "setting", typed, rules.settings)
    refusal = Refusal(
        "set.guess" if guess else "set.unknown", typed=typed[:40], setting=guess or ""
    )
    if step.vocabulary.english("command", f"fix {typed}") in rules.commands:
        raise refusal.offering(line_choice(step, "fix", text))
    raise refusal


def _describe(step: Draft, setting: Setting[Any]) -> Words:
    return phrase(
        "set.changed" if setting.key in step.campaign.settings else "set.row",
        setting=term("setting", setting.key),
        value=setting.in_words(step.setting(setting)),
        about=step.wording(f"settings.{setting.key}"),
    )
