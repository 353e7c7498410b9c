"""`/amend`. In a room it acts as if secret steps had not happened, and keeps them."""

from collections.abc import Sequence

from sd_core.api import (
    TABLE,
    Ask,
    Audience,
    Choice,
    Died,
    Entry,
    Narrated,
    Reader,
    Refusal,
    RiskRevised,
    RiskTaken,
    Survivor,
    command,
    joined,
    named,
    phrase,
    term,
)
from sd_core.api.risk import amendments_topic
from sd_core.engine.commands.corrections.rereading import latest_risk_of, not_theirs, reread
from sd_core.engine.commands.corrections.rewinding import (
    quoted,
    rewind_to,
    run_again,
    stop_awaiting_narrators,
)
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.undo_points import Amendment, UndoPoint, snapshot


@command(
    "amend",
    "[NAME] MODIFIERS",
    acts=False,
    modifiers=True,
    examples=["/amend gun", "/amend alone, supplies 1", "/amend Nadia tool"],
)
def amend(step: Draft, text: str) -> None:
    points = step.context.past.undo_points(step.campaign.id)
    latest = next((each for each in reversed(points) if not each.secret), None)
    if not step.campaign.has_zm:
        raise Refusal("amend.no_zm")
    own = None if step.is_zm else _own_open_risk(step)
    survivor, modifiers = _whose_risk(step, text, latest, own)
    if own and survivor is not own:
        raise Refusal("amend.own_only", zm=step.campaign.zombie_master)
    is_secret = not latest_risk_of(step, survivor).audience.public
    if latest and latest.risk and latest.risk.survivor == survivor.id and not is_secret:
        _require_modifiers(step, latest.risk, modifiers)
        before = latest.risk
        _amend_latest(step, latest, modifiers, points)
    else:
        entry = latest_risk_of(step, survivor)
        before = entry.event(RiskTaken)
        _require_modifiers(step, before, modifiers)
        reread(step, entry, modifiers, points)
        step.withdraw(amendments_topic(survivor.id, secret=is_secret))
    if not is_secret:
        _remind_of_secrets(step, before, points)


def _own_open_risk(step: Draft) -> Survivor:
    """Whose risk a player may amend: their own, until a roll, a death or the ZM's word."""
    campaign, player = step.campaign, step.player
    for entry in step.history():
        if entry.kind == RiskTaken.__name__:
            roller = campaign.survivor(entry.fields["survivor"])
            if player and entry.actor == player.id and step.owns(roller):
                return roller
            break
        is_ruled_on = entry.kind == Narrated.__name__ and entry.author == campaign.zm
        if entry.dice or is_ruled_on or entry.kind == Died.__name__:
            break
    raise Refusal("amend.own_only", zm=campaign.zombie_master)


def _whose_risk(
    step: Draft, text: str, latest: UndoPoint | None, own: Survivor | None
) -> tuple[Survivor, str]:
    """By a name, or else by the roll that is replied to, or else by the latest step."""
    reader, rules, campaign = Reader(text), step.rules, step.campaign
    is_modifier = step.vocabulary.take("modifier", Reader(text)) in (*rules.modifiers, *rules.gear)
    if not is_modifier and (survivor := step.names.take(reader)):
        return survivor, reader.prose()
    replied = step.replied
    entries = step.entries_from(replied.source) if replied else []
    meant = next((each for each in entries if each.kind == RiskTaken.__name__), None)
    roller = meant.fields["survivor"] if meant else replied and replied.roller
    if roller and campaign.find_survivor(roller):
        survivor = campaign.survivor(roller)
    elif own:
        survivor = own
    elif (newest := next(step.history(RiskTaken), None)) and not newest.audience.public:
        survivor = campaign.survivor(newest.fields["survivor"])
    elif latest and (risk := latest.risk or (latest.revised and latest.revised.event(RiskTaken))):
        survivor = campaign.survivor(risk.survivor)
    else:
        raise Refusal("amend.too_late")
    if replied and (meant or replied.is_roll):
        newest = latest_risk_of(step, survivor)
        if not (
            _is_same_roll(meant, newest) if meant else roller and _is_only_tapped(step, newest)
        ):
            arguments = joined([named(survivor), text], " ")
            choice = Choice(
                phrase("amend.that_one"),
                "/amend",
                step.player,
                topic=amendments_topic(survivor.id),
                arguments=arguments,
            )
            refusal = Refusal("amend.only_latest", name=survivor, risk=quoted(newest.retold))
            raise refusal.offering(choice)
    return survivor, text


def _is_same_roll(meant: Entry, newest: Entry) -> bool:
    """An amendment voids a risk's entry, and makes a new one with the same words and faces."""
    old, new = meant.event(RiskTaken), newest.event(RiskTaken)
    same_faces = all(a == b for a, b in zip(old.faces, new.faces, strict=False))
    return meant.id == newest.id or (
        meant.void and same_faces and old.description == new.description
    )


def _is_only_tapped(step: Draft, newest: Entry) -> bool:
    """A roll made with a button has no source, so a reply cannot tell two such rolls apart."""
    theirs = (
        e for e in step.history(RiskTaken) if e.fields["survivor"] == newest.fields["survivor"]
    )
    return [entry.id for entry in theirs if not entry.source] == [newest.id]


def _remind_of_secrets(step: Draft, before: RiskTaken, points: Sequence[UndoPoint]) -> None:
    """A secret step about this survivor, such as an infection, may rest on the old outcome."""
    after = next(each for each in step.events if isinstance(each, RiskTaken | RiskRevised))
    if after.outcome is before.outcome:
        return
    for point in reversed(points):
        if point.risk and point.risk.survivor == before.survivor and not point.amendment:
            break
        secret, stands = point.secret, point.number not in step.corrections.forgotten
        if secret and stands and before.survivor in secret.named.values():
            step.answer(phrase("amend.secret_stands", what=quoted(secret.headline)), to=Audience())


def _require_modifiers(step: Draft, taken: RiskTaken, modifiers: str) -> None:
    if Reader(modifiers) or not step.is_zm:
        return
    name = named(step.campaign.survivor(taken.survivor))
    gear = [("gear", word) for word, each in step.rules.gear.items() if word == each.word]
    choices = [
        Choice(
            term(kind, word),
            "/amend",
            step.player,
            topic=amendments_topic(taken.survivor),
            arguments=joined([name, word], " "),
        )
        for kind, word in [("modifier", "plain"), *gear]
    ]
    raise Ask(phrase("amend.how", modifiers=term("modifiers", taken.modifiers or "plain")), choices)


def _amend_latest(
    step: Draft, latest: UndoPoint, modifiers: str, points: Sequence[UndoPoint]
) -> None:
    """Nothing has followed this risk, so it is taken anew, with all that comes of it."""
    assert latest.risk
    earlier = latest.amendment or Amendment(latest.number, latest.before, [])
    basis, step.spoilers = earlier.basis, latest.spoilers
    since = [each.secret for each in points if each.number > latest.number and each.secret]
    step.answer(phrase("amend.done"), to=TABLE)
    rewind_to(step, basis)
    stop_awaiting_narrators(step, latest)
    step.rules.hook.retake(step=step, taken=latest.risk, modifiers=modifiers)
    campaign, taken = step.campaign, next(e for e in step.events if isinstance(e, RiskTaken))
    was, now = (campaign.survivor(each.survivor) for each in (latest.risk, taken))
    if campaign.owner(was) is not campaign.owner(now):
        raise not_theirs(step, taken)
    state, carried = snapshot(step.settle()), []
    for secret in (*earlier.carried, *since):
        if after := run_again(step, secret, state):
            state = after
            carried.append(secret)
    rewind_to(step, state)
    step.corrections.voided.append(latest.number)
    step.corrections.amendment = Amendment(latest.number, basis, carried)
