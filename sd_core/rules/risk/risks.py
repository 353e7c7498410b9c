"""Taking a risk, and reading one again."""

from collections.abc import Sequence

from msgspec.structs import replace

from sd_core.api import (
    TABLE,
    Audience,
    Choice,
    Imperilled,
    Outcome,
    Player,
    Pool,
    Reader,
    Refusal,
    Report,
    Risk,
    RiskTaken,
    Situation,
    Step,
    When,
    Words,
    bring_about,
    command,
    hookimpl,
    joined,
    lines,
    mention,
    named,
    phrase,
    show_faces,
    small_print,
)
from sd_core.api.exploding import throw
from sd_core.api.moves.survival import name_narrator
from sd_core.api.reading.vocabulary import ENGLISH_WORDS
from sd_core.api.risk import amendments_topic
from sd_core.rules.risk.called import on_the_zms_terms
from sd_core.rules.risk.card import chance_of_a_hit, show_card
from sd_core.rules.risk.implied import OFF_TYPE, implied, offers_for
from sd_core.rules.risk.modifiers import read_risk
from sd_core.rules.risk.pools import prices_of, spell_out
from sd_core.rules.risk.secret import audience_of, tell_in_secret


@command(
    "risk",
    "[MODIFIERS] [what you do]",
    when=When.SESSION,
    aliases=["r"],
    modifiers=True,
    examples=["/risk sprint across the lot", "/risk gun, with Rex: hold the stairs"],
)
def take_risk(step: Step, text: str) -> None:
    risk = on_the_zms_terms(step, read_risk(step, text))
    if Reader(text):
        step.rules.hook.before_risk(step=step, risk=risk)
        resolve(step, risk, to=audience_of(step, risk), typed=text)
    else:
        show_card(step, risk, short=True)


@hookimpl
def retake(step: Step, taken: RiskTaken, modifiers: str) -> None:
    read = read_risk(step, modifiers.lstrip(":") + ",", step.campaign.survivor(taken.survivor))
    if read.description:
        raise Refusal("amend.not_a_modifier", word=read.description.split()[0][:30])
    risk = Risk(read.survivor, read.said, taken.description)
    resolve(step, risk if step.is_zm else _added_to(step, taken, risk), taken.faces, taken.against)


def _added_to(step: Step, taken: RiskTaken, wish: Risk) -> Risk:
    """A player has seen the dice, so they take nothing back, and add only what they had said."""
    typed, step.vocabulary = step.vocabulary, ENGLISH_WORDS
    old = read_risk(step, f"{taken.modifiers},", step.campaign.survivor(taken.survivor))
    step.vocabulary = typed
    risk = Risk(old.survivor, old.said, taken.description)
    allowed = [OFF_TYPE, *implied(step, risk, step.pool(risk))]
    more = [each for each in wish.said if each not in old.said]
    if old.description or not more or any(each not in allowed for each in more):
        raise Refusal("amend.not_implied", zm=step.campaign.zombie_master)
    return Risk(old.survivor, (*old.said, *more), taken.description)


def resolve(
    step: Step,
    risk: Risk,
    kept: Sequence[int] = (),
    theirs: Sequence[int] = (),
    *,
    to: Audience = TABLE,
    typed: str = "",
) -> None:
    pool, survivor = step.pool(risk), risk.survivor
    offers = list(offers_for(step, risk, pool, typed, secret=not to.public))
    faces: tuple[int, ...] = ()
    against: tuple[int, ...] = ()
    if pool.needless:
        outcome = Outcome.NO_ROLL
    elif not (size := pool.size):
        outcome = Outcome.NO_DICE
    else:
        faces = throw(step.roll, size, kept, explode=pool.explode)
        against = throw(step.roll, pool.contest.dice, theirs, explode=pool.explode)
        outcome = pool.read(faces, against)
        step.campaign.supplies -= pool.total_cost
        step.fired += pool.fired
        survivor.has_rolled = True
    event = RiskTaken(
        survivor=survivor.id,
        outcome=outcome,
        description=risk.description,
        modifiers=risk.modifiers,
        gear=tuple(word for word, _ in risk.said if word in step.rules.gear and survivor.alive),
        used=pool.best_gear.word if pool.best_gear and faces else None,
        faces=faces,
        fear=min(pool.fear, pool.size, len(faces)),
        hits_on=pool.hits_on,
        opponent=pool.contest.opponent.id if pool.contest.opponent else None,
        against=against,
        cost=pool.total_cost if faces else 0,
        counters=step.campaign.counters | survivor.counters,
        companions=tuple(each.id for each in step.campaign.companions(survivor)),
    )
    report = _report(step, risk, pool, event)

    def tell(paid: Words) -> None:
        _tell(step, event, replace(report, detail=lines(report.detail, paid)), to, offers)

    bring_about(Situation(step, [survivor]), prices_of(pool) if faces else (), tell)
    if outcome in (Outcome.FAILURE, Outcome.NO_DICE) and survivor.alive:
        step.emit(Imperilled(survivor.id), None, to=TABLE)


def _tell(step: Step, event: RiskTaken, report: Report, to: Audience, offers: list[Choice]) -> None:
    step.withdraw(amendments_topic(event.survivor, secret=True))
    if to.public:
        step.withdraw(amendments_topic(event.survivor))
        step.emit(event, report, to=TABLE, choices=offers)
        name_narrator(step, _narrator(step, event))
    else:
        tell_in_secret(step, event, report, to, offers)


def _narrator(step: Step, taken: RiskTaken) -> Player:
    """Whoever won, which in a duel may be a Zombie. A tie is the roller's to tell."""
    campaign = step.campaign
    has_lost = taken.outcome in (Outcome.FAILURE, Outcome.NO_DICE)
    winner = (taken.opponent if taken.faces else None) if has_lost else taken.survivor
    return campaign.owner(campaign.survivor(winner)) if winner else campaign.zombie_master


def _report(step: Step, risk: Risk, pool: Pool, taken: RiskTaken) -> Report:
    campaign, opponent = step.campaign, pool.contest.opponent
    wording = pool.contest.wording if taken.faces else "risk"
    cast: dict[str, Words] = {
        "name": named(risk.survivor),
        "player": mention(campaign.owner(risk.survivor)),
        "zm": mention(campaign.zombie_master),
        "opponent": named(opponent) if opponent else "",
        "opponent_player": mention(campaign.owner(opponent)) if opponent else "",
    }
    deed = phrase("risk.deed", text=risk.description) if risk.description else ""
    detail: Words = "" if pool.needless else small_print(spell_out(risk, pool))
    if taken.faces:
        faces = show_faces(taken.faces, hits_on=taken.hits_on, fear=taken.fear)
        if opponent and taken.against:
            faces = lines(faces, phrase("dice.of", name=opponent, faces=show_faces(taken.against)))
        sums = phrase("risk.sums", sums=joined([detail, chance_of_a_hit(pool)]))
        detail = lines(faces, small_print(sums))
    return Report(
        joined([phrase(f"{wording}.{taken.outcome}", **cast), deed], " "),
        detail,
        # With no ZM, the rule that runs the game says what comes next.
        phrase(f"{wording}.next.{taken.outcome}", **cast) if campaign.has_zm else "",
    )
