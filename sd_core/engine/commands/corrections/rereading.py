"""Reads an older risk again. Its outcome and its cost change, and what followed it stands."""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy

from sd_core.api import (
    MAIN_GROUP,
    TABLE,
    Campaign,
    Entry,
    Pool,
    Refusal,
    Report,
    RiskTaken,
    Status,
    Survivor,
    Vocabulary,
    lines,
    phrase,
    within_ranks,
)
from sd_core.api.moves.survival import revise_risk
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.output import Emission
from sd_core.engine.step.undo_points import UndoPoint, restore


def latest_risk_of(step: Draft, survivor: Survivor) -> Entry:
    for entry in step.history(RiskTaken):
        if entry.fields["survivor"] == survivor.id:
            return entry
    raise Refusal("amend.no_risk", name=survivor)


def reread(step: Draft, entry: Entry, modifiers: str, points: Sequence[UndoPoint]) -> None:
    """The risk is taken again in a scratch copy of the game as it was, which is then dropped."""
    old = entry.event(RiskTaken)
    step.spoilers = entry.spoilers
    then = _from_points(step, entry, points) or _from_entry(step, entry)
    told, new = _retaken(step, then, old, modifiers, step.vocabulary)
    report = told.report
    assert report
    if new.survivor != old.survivor:
        raise not_theirs(step, new)
    if old.opponent and not new.opponent and "vs " not in old.modifiers:
        roller, opponent = map(step.campaign.survivor, (old.survivor, old.opponent))
        raise Refusal("amend.old_duel", roller=roller, name=opponent)
    campaign = step.campaign
    campaign.supplies = within_ranks(campaign.supplies + old.cost - new.cost)
    _repay(step, campaign, old, 1)
    _repay(step, campaign, new, -1)
    campaign.survivor(new.survivor).has_rolled |= bool(new.faces)
    step.untold_dice += told.dice
    result = lines(phrase("amend.done"), report.result)
    step.announce(Report(result, report.detail, phrase("amend.stands")), to=TABLE, aside=True)
    revise_risk(step, entry, new, report)


def _retaken(
    step: Draft, then: Campaign, old: RiskTaken, modifiers: str, vocabulary: Vocabulary
) -> tuple[Emission, RiskTaken]:
    scratch = Draft(step.context, then)
    scratch.vocabulary, scratch.spoilers = vocabulary, step.spoilers
    scratch.rules.hook.retake(step=scratch, taken=old, modifiers=modifiers)
    return next((e, e.event) for e in scratch.emissions if isinstance(e.event, RiskTaken))


def _repay(step: Draft, campaign: Campaign, taken: RiskTaken, sign: int) -> None:
    """Gives back what the risk's gear cost in counters, or with -1 takes it."""
    known, roller = step.rules.gear, campaign.survivor(taken.survivor)
    pool = Pool(gear=[known[word] for word in taken.gear if taken.used and word in known])
    for number, amount in (cost for gear in pool.counted_gear for cost in gear.costs):
        number.put(campaign, roller, number.value(campaign, roller) + sign * amount)


def not_theirs(step: Draft, taken: RiskTaken) -> Refusal:
    """For an amendment that would give one survivor's dice to another."""
    survivor = step.campaign.survivor(taken.survivor)
    others = [each for each in taken.modifiers.split(", ") if each and not each.startswith("as ")]
    return Refusal("amend.not_theirs", name=survivor, modifiers=", ".join(others) or "plain")


def put_back(step: Draft, old: Entry) -> None:
    """Gives a risk its earlier reading again. An import changes ids, so it is found without."""
    for entry in step.history(RiskTaken):
        if _identity(entry) == _identity(old):
            result, detail = old.words or (old.retold, old.retold_detail)
            step.rewrite(entry, old.event(RiskTaken), Report(result, detail))
            return


def _identity(risk: Entry) -> tuple[object, ...]:
    return risk.at, risk.tally, risk.dice, risk.fields["survivor"], risk.fields["description"]


def _from_points(step: Draft, entry: Entry, points: Sequence[UndoPoint]) -> Campaign | None:
    """The game before the risk, if `/undo` still reaches that far."""
    if not (point := next((each for each in points if each.number == entry.step), None)):
        return None
    before = point.amendment.basis if point.amendment else point.before
    return restore(before, deepcopy(step.settle()))


def _from_entry(step: Draft, entry: Entry) -> Campaign:
    """Refuses if a rule's own state has changed so that the risk would not have had its dice."""
    old, english = entry.event(RiskTaken), step.context.language.vocabulary(offered=True)
    is_same = True
    # A later rename makes its modifiers unreadable, and shows nothing about its dice.
    with suppress(Refusal):
        _, again = _retaken(step, _as_told(step, entry), old, old.modifiers or "plain", english)
        is_same = (again.faces, again.hits_on) == (old.faces, old.hits_on)
    if not is_same:
        raise Refusal("amend.changed_since", name=step.campaign.survivor(old.survivor))
    return _as_told(step, entry)


def _as_told(step: Draft, entry: Entry) -> Campaign:
    """Today's game, with the numbers and the company that the entry tells of."""
    taken, then = entry.event(RiskTaken), deepcopy(step.settle())
    then.supplies = entry.tally.supplies + taken.cost
    then.day, then.clock = entry.tally.day, entry.tally.clock
    roller = then.survivor(taken.survivor)
    then.counters, roller.counters = dict(taken.counters), dict(taken.counters)
    if taken.faces:
        then.sanctuary, roller.fear = None, taken.fear
    if taken.opponent:
        then.survivor(taken.opponent).status = Status.ZOMBIE
    # Only a Zombie rolls with no Fear dice.
    if taken.faces and not taken.fear:
        roller.status = Status.ZOMBIE
        return then
    company = taken.companions
    if company is None:
        company = tuple(each.id for each in then.companions(roller))
    elsewhere = then.new_group()
    for survivor in then.survivors:
        was_there = survivor is roller or survivor.id in company
        survivor.group = MAIN_GROUP if was_there else elsewhere
        if was_there:
            survivor.status, then.owner(survivor).away = Status.ALIVE, False
    return then
