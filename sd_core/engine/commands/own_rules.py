"""`/rules add`, `/rules remove` and `/rules try`: a table's own rules and decks."""

import json
from collections.abc import Collection, Mapping
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from sd_core.api import (
    TABLE,
    Ask,
    Campaign,
    Choice,
    Document,
    Problem,
    Refusal,
    RuleSwitched,
    Use,
    Variant,
    Who,
    Words,
    command,
    lines,
    phrase,
    plain,
)
from sd_core.api.model import OwnRule
from sd_core.api.variant import OwnForm
from sd_core.api.words import rule_term
from sd_core.config.pasted import as_json
from sd_core.engine.commands.switching import named_rule, switch
from sd_core.engine.installed.own_rules import cause_of, id_of
from sd_core.engine.installed.registry import Registry
from sd_core.engine.installed.result_checks import TooSlow
from sd_core.engine.installed.validation import validate
from sd_core.engine.step.context import StepContext
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.output import FileOrder

LARGEST_FILE, MOST_RULES = 600_000, 20
TRIAL = "trial"
"""The name under which a trial is ordered, like a file."""
LONGEST_READING = 1.0
"""Seconds of the processor, in a process of its own. A deck of 500 KB takes half of that."""
_LARGE = 30_000
_MOST_SENTENCES = 8
_EXAMPLE = """/rules add [starving]
[[starving.triggers]]
on = "tick"
if = { supplies = 0 }
then = { fear = 1 }"""


class _Written(Struct):
    """One rule or deck of a message."""

    kind: str
    text: bytes
    compiled: object


@command("rules add", "TEXT", who=Who.ZM_OR_ADMIN, prose=True)
def add_rules(step: Draft, text: str) -> None:
    _require_permission(step)
    added = _added(step, text)
    own = step.campaign.own_rules | added
    _require_room(step, own)
    if sum(map(len, step.context.new_texts.values())) > _LARGE:
        step.limit("rules add", 10, 60)
    registry, rules = _checked(step, own, added)
    results = [
        phrase(
            "own.replaced" if name in step.context.registry.installed else "own.added",
            rule=name if registry.installed[name].source else registry.installed[name].about,
        )
        for name in added
    ]
    switch(step, rules, lines(*results), own=own)
    for name in added:
        if (rule := registry.installed[name]).source:
            _drop_counters(step.campaign, name, keep=[each.name for each in rule.counters])
        step.emit(RuleSwitched(name, on=True), None, to=TABLE)
    _read_back(step, [registry.installed[name] for name in added])


@command("rules remove", "NAME", who=Who.ZM_OR_ADMIN)
def remove_rule(step: Draft, text: str) -> None:
    _require_permission(step)
    campaign = step.campaign
    if not campaign.own_rules:
        raise Refusal("own.none")
    if not text:
        choices = (Choice(name, "/rules remove", arguments=name) for name in campaign.own_rules)
        raise Ask(phrase("rules.which", switch="remove"), choices)
    if (name := named_rule(step, text, "remove")) not in campaign.own_rules:
        raise Refusal("own.not_own", rule=rule_term(name))
    own = {other: each for other, each in campaign.own_rules.items() if other != name}
    rules = [each for each in campaign.rules if each != name]
    step.context.registry.require_all(rules)
    _registry(step, own, rules)
    if name in campaign.rules:
        step.emit(RuleSwitched(name, on=False), None, to=TABLE)
    switch(step, rules, phrase("own.removed", rule=name), own=own)
    _drop_counters(campaign, name)


@command("rules try", "NAME", who=Who.ZM_OR_ADMIN)
def try_rule(step: Draft, text: str) -> None:
    _require_permission(step)
    name, registry = named_rule(step, text, "try"), step.context.registry
    rule = registry.installed[name]
    if rule.base or rule.replaces_zm or not registry.zm_rule:
        raise Refusal("trial.impossible", rule=rule_term(name))
    registry.switched_on(registry.switched_on(step.rules.names, name), registry.zm_rule)
    step.limit("rules try", 5, 300)
    step.answer(phrase("trial.begun", rule=rule_term(name)))
    step.effects.files.append(FileOrder(TRIAL, "", (name,), everywhere=False, reader=0))


def _require_permission(step: Draft) -> None:
    allowed = step.context.own_rules_for
    if allowed == "nobody" or (allowed == "admins" and not step.context.admin):
        raise Refusal(f"own.for_{allowed}")


def _mistake(cause: Words) -> Refusal:
    return Refusal("own.mistake", cause=cause)


def _added(step: Draft, text: str) -> dict[str, OwnRule]:
    """Each rule or deck that the message brings, by name. Their texts wait in the context."""
    assert step.sender
    context, added = step.context, {}
    read = partial(_read, context)
    if not (written := None if "=" in text else step.attached(LARGEST_FILE, read)):
        # A message is too short to keep other tables waiting.
        text = text or (plain(step.replied.text) if step.replied else "")
        written = read(Document("", "", text.encode() if "=" in text or "[" in text else b""))
    for name, each in written.items():
        rule = added[name] = OwnRule(each.kind, id_of(each.text), step.sender.account)
        context.new_texts[rule.id] = each.text
        context.registry.remember(name, rule, each.compiled, len(each.text))
    return added


def _read(context: StepContext, file: Document) -> dict[str, _Written]:
    try:
        with context.work_limit(LONGEST_READING):
            form, parts = _split(context.registry.shared, file)
            texts = {name: json.dumps(part, ensure_ascii=False) for name, part in parts.items()}
            return {
                name: _Written(form.kind, text.encode(), form.compile(name, parts[name]))
                for name, text in texts.items()
            }
    except TooSlow:
        raise _mistake(phrase("mistake.too_slow")) from None
    except Problem as problem:
        raise _mistake(cause_of(problem)) from None


def _split(registry: Registry, file: Document) -> tuple[OwnForm, Mapping[str, object]]:
    tables = json.loads(as_json(file.content))
    for form in sorted(registry.forms.values(), key=lambda form: form.last_resort):
        if len(parts := form.split(tables, PurePosixPath(file.name).stem)) > MOST_RULES:
            raise Refusal("own.too_many", most=MOST_RULES)
        if parts:
            return form, parts
    raise Refusal("own.how", example=_EXAMPLE)


def _require_room(step: Draft, own: dict[str, OwnRule]) -> None:
    if len(own) > MOST_RULES:
        raise Refusal("own.too_many", most=MOST_RULES)
    text_of = partial(step.context.text_of, step.campaign.id)
    for kind, form in step.context.registry.forms.items():
        texts = (text_of(each.id) or b"" for each in own.values() if each.kind == kind)
        if sum(map(len, texts)) > form.most_bytes:
            raise Refusal("own.too_large", most=form.most_bytes // 1000)


def _checked(
    step: Draft, own: dict[str, OwnRule], added: Collection[str]
) -> tuple[Registry, list[str]]:
    """With the rules that are on once these are."""
    rules = list(dict.fromkeys([*step.campaign.rules, *added]))
    registry = _registry(step, own, rules)
    for name in added:
        if fault := registry.faults.get(name):
            raise _mistake(fault)
        rule = registry.installed[name]
        try:
            validate(rule, registry.always)
        except ValueError as error:
            raise _mistake(f"{name}: {error}.") from None
        for word in (each.name for each in rule.commands):
            meant = step.context.language.vocabulary().english("command", word)
            if meant != word and meant in step.rules.commands:
                raise _mistake(phrase("mistake.command_taken", command=word))
        registry.switched_on(rules, name)
    return registry, rules


def _registry(step: Draft, own: dict[str, OwnRule], rules: list[str]) -> Registry:
    """Refuses a change that would break a rule."""
    context = step.context
    would_be = replace(step.campaign, own_rules=own, rules=rules)
    registry = context.registry.of(would_be, context.text_of)
    for name, fault in registry.faults.items():
        if name not in context.registry.faults:
            raise _mistake(fault)
    return registry


def _drop_counters(campaign: Campaign, rule: str, keep: Collection[str] = ()) -> None:
    for values in (campaign.counters, *(each.counters for each in campaign.survivors)):
        for key in list(values):
            owner, _, name = key.rpartition(".")
            if owner == rule and name not in keep:
                del values[key]


def _read_back(step: Draft, rules: list[Variant]) -> None:
    """So that its writer sees at once how it was understood."""
    said = islice((each for rule in rules for each in rule.sentences()), _MOST_SENTENCES)
    choices = [
        Choice(
            phrase(f"own.{way}", rule=rule.name),
            f"/rules {way}",
            None,
            Use.EACH,
            arguments=rule.name,
        )
        for rule in rules[:2]
        for way in ("try", "show")
        if rule.source
    ]
    if choices:
        step.answer(lines(*said), choices)
