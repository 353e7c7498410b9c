"""`/rules`: lists the rules, and turns them on and off."""

from sd_core.api import (
    TABLE,
    Ask,
    Choice,
    Phase,
    Reader,
    Refusal,
    Report,
    RuleSwitched,
    Step,
    Use,
    Variant,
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
from sd_core.api.model import OwnRule
from sd_core.api.words import rule_term, to_type
from sd_core.engine.commands.chair import seat_the_zm
from sd_core.engine.installed.rulebook import Rulebook, rule_name
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.guessing import nearest_term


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
    if words := Reader(text).words[:2]:
        known = step.context.registry.installed
        named = [each for word in words if (each := typed_rule(step, word.key)) in known]
        name = named[0] if named else nearest_term(step, "rule", words[0].typed, known)
        switch = "off" if name in step.rules.names else "on"
        choices = [c for c in switches(step, switch) if c.arguments == name]
        for way in ("show", "remove") if name in step.campaign.own_rules else ():
            choices.append(Choice(to_type(f"/rules {way} {name}"), f"/rules {way} {name}"))
        explain = Choice(to_type(f"/help {name or 'rules'}"), "/help", arguments=name or "rules")
        raise Refusal("rules.on_or_off", rule=name or "NAME").offering(explain, *choices)
    rows = [rule_row(step, rule) for rule in step.context.registry.installed.values()]
    choices = []
    if step.campaign.id and step.campaign.phase is not Phase.OVER:
        choices = [*switches(step, "on"), *switches(step, "off")]
        if not step.campaign.own_rules and step.context.own_rules_for != "nobody":
            rows.append(phrase("own.none"))
    step.answer(lines(phrase("rules.heading"), *rows), choices)


def rule_row(step: Draft, rule: Variant) -> Words:
    key = "rules.is_on" if rule.name in step.rules.names else "rules.is_off"
    return phrase(key, rule=rule_term(rule.name), about=rule.about)


@command("rules on", "NAME", who=Who.ZM_OR_ADMIN)
def rules_on(step: Draft, text: str) -> None:
    name, registry = named_rule(step, text, "on"), step.context.registry
    if name in step.rules.names:
        step.answer(phrase("rules.already_on", rule=rule_term(name)))
        return
    rules = registry.switched_on(step.campaign.rules, name)
    replaced = joined((rule_term(each) for each in step.campaign.rules if each not in rules), ", ")
    key = "rules.replaced" if replaced else "rules.now_on"
    switch(
        step,
        rules,
        phrase(key, rule=rule_term(name), old=replaced, about=registry.installed[name].about),
    )
    step.emit(RuleSwitched(name, on=True), None, to=TABLE)


@command("rules off", "NAME", who=Who.ZM_OR_ADMIN)
def rules_off(step: Draft, text: str) -> None:
    name, registry = named_rule(step, text, "off"), step.context.registry
    if name not in step.campaign.rules:
        step.answer(phrase("rules.already_off", rule=rule_term(name)))
        return
    if name in registry.installed and registry.installed[name].base:
        others = [
            each.name for each in registry.installed.values() if each.base and each.name != name
        ]
        raise Refusal("rules.base", rule=rule_term(name), other=others[0] if others else "NAME")
    rules = [each for each in step.campaign.rules if each != name]
    registry.require_all(rules)
    if step.campaign.solo and name in registry.installed and registry.installed[name].replaces_zm:
        raise Refusal("rules.solo_needs_zm", rule=rule_term(name))
    # The rule may tidy up first. If it fails or refuses, the step runs again without its hooks.
    step.emit(RuleSwitched(name, on=False), None, to=TABLE)
    switch(step, rules, phrase("rules.now_off", rule=rule_term(name)))


def typed_rule(step: Step, text: str) -> str:
    if rule_name(text) in step.campaign.own_rules:
        return rule_name(text)
    return rule_name(step.vocabulary.english("rule", text[:100]) or text)


def named_rule(step: Draft, text: str, way: str) -> str:
    if not (name := typed_rule(step, text)):
        raise Ask(phrase("rules.which", switch=way), switches(step, way))
    unread = {"off": step.rules.missing, "remove": list(step.campaign.own_rules)}
    known = [*step.context.registry.installed, *unread.get(way, [])]
    if name not in known:
        guess = nearest_term(step, "rule", name, known)
        key = "rules.guess" if guess else "rules.unknown"
        raise Refusal(key, typed=text[:40], switch=way, rule=guess or "")
    return name


def switches(step: Draft, way: str) -> list[Choice]:
    on = step.rules.names
    if way in ("show", "try"):
        names = [n for n, v in step.context.registry.installed.items() if way == "show" or v.parts]
        return [Choice(rule_term(n), f"/rules {way}", use=Use.EACH, arguments=n) for n in names]
    return [
        Choice(
            phrase(f"rules.turn_{way}", rule=rule_term(v.name)),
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
        seat_the_zm(step),
        joined(changes),
        phrase("rules.gained", commands=gained) if gained else "",
        phrase("rules.lost", commands=lost) if lost else "",
    )
    step.announce(Report(result, detail), to=TABLE, aside=True)


def _commands_only_in(rules: Rulebook, other: Rulebook) -> Words:
    names = (word for word, each in rules.commands.items() if word == each.name)
    return joined((f"/{name}" for name in names if name not in other.commands), " ")
