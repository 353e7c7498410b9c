"""`/new`: starts a campaign."""

from sd_core.api import (
    TABLE,
    Campaign,
    CampaignStarted,
    Choice,
    Phase,
    Reader,
    Refusal,
    Report,
    Step,
    When,
    Who,
    command,
    joined,
    phrase,
)
from sd_core.api.commands import Which
from sd_core.api.settings import SURVIVORS_EACH
from sd_core.api.words import rule_term
from sd_core.engine.commands.chair import replaces_zm, seat_the_zm
from sd_core.engine.commands.switching import switches, typed_rule
from sd_core.engine.step.context import StepContext
from sd_core.engine.step.draft import Draft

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
    if has_no_zm and registry.zm_rule and not replaces_zm(registry.rulebook(rules)):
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
    seat_the_zm(step)
    step.emit(CampaignStarted(), _opening(step), to=TABLE)
    if campaign.has_zm and registry.zm_rule:
        offer = Choice(phrase("new.let_the_bot"), "/rules on", arguments=registry.zm_rule)
        step.answer("", [offer], to=TABLE)
    if own := campaign.own_rules:
        offers = [each for each in switches(step, "on") if each.arguments in own]
        step.answer(phrase("own.inherited", rules=joined(own, ", ")), offers, to=TABLE)


def _inherit_own_rules(context: StepContext, old: Campaign, new: Campaign) -> None:
    """They start turned off."""
    for name, rule in old.own_rules.items():
        if name not in new.rules and (text := context.text_of(old.id, rule.id)):
            new.own_rules[name], context.new_texts[rule.id] = rule, text


def _take_zm_rule(step: Draft, reader: Reader) -> bool:
    """No other add-on is read here: `/new Infection Point` is only a title."""
    is_named = bool(reader) and typed_rule(step, reader.peek().key) == step.context.registry.zm_rule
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
    begins = phrase(key, title=title, zm=campaign.zombie_master)
    if campaign.solo:
        return Report(begins, next=phrase("new.who"))
    return Report(
        begins,
        phrase("new.rules", rules=joined(map(rule_term, campaign.rules), ", ")),
        phrase("new.next" if campaign.has_zm else "new.next_solo"),
    )
