"""Taking a risk, and reading one again."""

from collections.abc import Iterator, Sequence

from sd_core.api import (
    TABLE,
    Choice,
    Event,
    Gear,
    Imperilled,
    Outcome,
    Pool,
    Reader,
    Refusal,
    Report,
    Risk,
    RiskTaken,
    Step,
    When,
    Words,
    command,
    hookimpl,
    joined,
    lines,
    mention,
    phrase,
    show_faces,
)
from sd_core.api.reading import keys_in
from sd_core.rules.card import chance_of_a_hit, show_card
from sd_core.rules.modifiers import read_risk
from sd_core.rules.pools import pool_for, spell_out


@command(
    "risk",
    "[MODIFIERS] [what you do]",
    when=When.SESSION,
    aliases=["r"],
    examples=["/risk sprint across the lot", "/risk gun, with Rex: hold the stairs"],
)
def take_risk(step: Step, text: str) -> None:
    risk = read_risk(step, text)
    if risk.description or risk.said or Reader(text):
        _resolve(step, risk)
    else:
        show_card(step, risk)


@hookimpl
def retake(step: Step, taken: RiskTaken, modifiers: str) -> None:
    read = read_risk(step, modifiers.lstrip(":"), step.campaign.survivor(taken.survivor))
    if read.description:
        raise Refusal("amend.not_a_modifier", word=read.description.split()[0][:30])
    _resolve(step, Risk(read.survivor, read.said, taken.description), taken.faces, taken.against)


def _resolve(step: Step, risk: Risk, kept: Sequence[int] = (), theirs: Sequence[int] = ()) -> None:
    pool, survivor = pool_for(step, risk), risk.survivor
    faces: tuple[int, ...] = ()
    against: tuple[int, ...] = ()
    if pool.needless:
        outcome = Outcome.NO_ROLL
    elif not (size := pool.size):
        outcome = Outcome.NO_DICE
    else:
        faces = _roll_up_to(step, size, kept)
        against = _roll_up_to(step, pool.contest.dice, theirs)
        outcome = pool.read(faces, against)
        step.campaign.supplies -= pool.total_cost
        survivor.has_rolled = True
    event = RiskTaken(
        survivor=survivor.id,
        outcome=outcome,
        description=risk.description,
        modifiers=risk.modifiers,
        gear=tuple(word for word, _ in risk.said if word in step.rules.gear and survivor.alive),
        used=pool.best_gear.word if pool.best_gear and faces else None,
        faces=faces,
        fear=min(pool.fear, len(faces)),
        hits_on=pool.hits_on,
        opponent=pool.contest.opponent.id if pool.contest.opponent else None,
        against=against,
    )
    step.withdraw("amend")
    step.emit(event, _report(step, risk, pool, event), to=TABLE)
    if outcome in (Outcome.FAILURE, Outcome.NO_DICE) and survivor.alive:
        step.emit(Imperilled(survivor.id), None, to=TABLE)


def _roll_up_to(step: Step, size: int, kept: Sequence[int]) -> tuple[int, ...]:
    return (*kept[:size], *step.roll(max(size - len(kept), 0)))


def _report(step: Step, risk: Risk, pool: Pool, taken: RiskTaken) -> Report:
    campaign, opponent = step.campaign, pool.contest.opponent
    wording = pool.contest.wording if taken.faces else "risk"
    cast: dict[str, Words] = {
        "name": risk.survivor.name,
        "player": mention(campaign.owner(risk.survivor)),
        "zm": mention(campaign.zombie_master),
        "opponent": opponent.name if opponent else "",
        "opponent_player": mention(campaign.owner(opponent)) if opponent else "",
    }
    deed = phrase("risk.deed", text=risk.description) if risk.description else ""
    detail: Words = "" if pool.needless else spell_out(risk, pool)
    if taken.faces:
        faces = show_faces(taken.faces, hits_on=taken.hits_on, fear=taken.fear)
        detail = joined([faces, detail, chance_of_a_hit(pool)])
    if opponent and taken.against:
        detail = lines(detail, phrase("dice.of", name=opponent, faces=show_faces(taken.against)))
    return Report(
        joined([phrase(f"{wording}.{taken.outcome}", **cast), deed], " "),
        detail,
        phrase(f"{wording}.next.{taken.outcome}", **cast),
    )


@hookimpl
def offers(step: Step, event: Event) -> Iterator[Choice]:
    """Gear that the description names, and that would have helped, is offered as an amendment."""
    if not (isinstance(event, RiskTaken) and event.faces and event.description):
        return
    if not step.campaign.survivor(event.survivor).alive:
        return
    words = keys_in(event.description)
    for word, gear in step.rules.gear.items():
        if word != gear.word or word in event.gear:
            continue
        better = gear.hits_on < event.hits_on or gear.dice > 0
        if better and not words.isdisjoint(_words_for(step, gear)):
            yield Choice(
                phrase("amend.offer", gear=word),
                f"/amend {', '.join(filter(None, [event.modifiers, word]))}",
                topic="amend",
            )


def _words_for(step: Step, gear: Gear) -> list[str]:
    return [gear.word, *gear.aliases, *step.wording(f"gear_words.{gear.word}").split()]
