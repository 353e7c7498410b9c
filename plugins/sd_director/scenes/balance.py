"""Rules that weigh a card's terms against each other, and against the party that meets it.

A large party rolls more dice and finds more, so its attacks are worse.
"""

from collections.abc import Iterable

from sd_core.api import Effect, Survivor
from sd_director.deck.form import Roll
from sd_director.deck.listed import Effects, Rules
from sd_director.game.game import Game
from sd_director.terms import gains, harms
from sd_director.terms.effects import amount, fit, merged

DEADLY = ("bite", "life")
_OVERRUN = 7
"""When the zombies and the survivors add up to this, the party is overrun."""
_MOST_WAVES = 3
_NOISE_AT_STAKE = 2
_ALONE_AT_THE_END = 2


def heads(game: Game) -> int:
    return len(game.campaign.present())


def waves(game: Game, zombies: int) -> int:
    """How many scenes an attack lasts."""
    return max(1, min((zombies + heads(game)) // 3, _MOST_WAVES))


def handicap(game: Game) -> int:
    """The dice that a lone survivor loses in the finale, having had all the gear and supplies."""
    return _ALONE_AT_THE_END if heads(game) + len(game.story.tried) == 1 else 0


def is_alone(game: Game, roll: Roll, *, in_attack: bool) -> bool:
    return roll.alone or (in_attack and heads(game) >= harms.CROWD)


def is_overrun(game: Game) -> bool:
    attack = game.campaign.attack
    return attack is not None and attack.zombies + heads(game) >= _OVERRUN


def has_a_way_out(game: Game, sure: Rules, star: Survivor) -> bool:
    """In its last wave, or when overrun, only what an earlier choice opened avoids a roll."""
    can_pay = amount(fit(game.here(star), sure.cost), harms.Pay) <= game.campaign.supplies
    is_at_its_worst = game.story.waves == 1 or is_overrun(game)
    return bool(sure.condition.clauses) or (can_pay and not is_at_its_worst)


def stake_of(
    game: Game, roll: Roll, actor: Survivor, cost: Effects, *, in_attack: bool
) -> harms.Harm:
    """A party's stakes are one step worse in the last wave, and one more if it is overrun."""
    stake: str = roll.stake or "fear"
    overrun = in_attack and is_overrun(game)
    if in_attack and heads(game) > 1:
        for _ in range(overrun + (game.story.waves == 1)):
            stake = "life" if stake in DEADLY else "bite"
        if stake == "life" and game.act == 1 and roll.stake != "life":
            # So early, a life is at stake only where the card says so.
            stake = "bite"
    elif stake == "life" and heads(game) == 1 and not overrun:
        # One bad roll should not end the whole game at once.
        stake = "bite"
    return _losable(game, stake, actor, [*cost, harms.Pay(roll.spend)])


def payable(game: Game, cost: Effects) -> Effects:
    """Supplies that the party lacks are paid for in noise and Fear."""
    if (short := amount(cost, harms.Pay) - game.campaign.supplies) > 0:
        return merged([*cost, harms.Pay(-short), harms.Noise(1), *[harms.Fright()] * (short > 1)])
    return cost


def net(gain: Effects, cost: Effects) -> tuple[Effects, Effects]:
    """With no roll between them, a gain and a cost of one kind cancel out."""
    ranks = min(amount(gain, gains.Lull), amount(cost, harms.Noise))
    even = (
        (gains.Calm, harms.Fright)
        if amount(gain, gains.Calm) and amount(cost, harms.Fright)
        else ()
    )
    return (
        merged(each for each in (*gain, gains.Lull(-ranks)) if not isinstance(each, even)),
        merged(each for each in (*cost, harms.Noise(-ranks)) if not isinstance(each, even)),
    )


def _losable(game: Game, stake: str, actor: Survivor, cost: Iterable[Effect]) -> harms.Harm:
    """The card's stake, or the nearest that this survivor has to lose."""
    campaign, cost = game.campaign, list(cost)
    if stake == "cut_off" and not campaign.companions(actor):
        stake = "clock"
    if stake == "gear" and (amount(cost, harms.LoseGear) or not game.carried(actor)):
        stake = "supplies"
    if stake == "supplies" or (stake == "sanctuary" and not campaign.sanctuary):
        left = campaign.supplies - amount(cost, harms.Pay)
        return harms.Pay(min(left, max(2, left // 2))) if left > 0 else harms.Fright()
    if stake == "clock":
        return harms.Noise(_NOISE_AT_STAKE)
    [harm] = fit(game.here(actor), [harms.HARMS[stake]()])
    assert isinstance(harm, harms.Harm)
    return harm
