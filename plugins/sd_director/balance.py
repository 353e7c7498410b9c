"""A card is written for any party. These rules fit its terms to the party that meets it.

A large party rolls more dice and finds more, so it pays more and its attacks are worse.
"""

from msgspec import structs

from sd_core.api import Survivor
from sd_director.deck.form import Approach, Cost, Gain, Roll
from sd_director.game import Game
from sd_director.gear import carried

DEADLY = ("bite", "life")
_CROWD = 3
"""A party of this many is too large to stay together in an attack."""
_OVERRUN = 7
"""When the zombies and the survivors add up to this, the party is overrun."""
_MOST_WAVES = 3
_PLENTY = 4
_PRICE_OF_GEAR = 2


def heads(game: Game) -> int:
    return len(game.campaign.present())


def waves(game: Game, zombies: int) -> int:
    """How many scenes an attack lasts."""
    return max(1, min((zombies + heads(game)) // 3, _MOST_WAVES))


def is_alone(game: Game, roll: Roll, *, in_attack: bool) -> bool:
    return roll.alone or (in_attack and heads(game) >= _CROWD)


def is_overrun(game: Game) -> bool:
    attack = game.campaign.attack
    return attack is not None and attack.zombies + heads(game) >= _OVERRUN


def has_a_way_out(game: Game, cost: Cost) -> bool:
    """Whether an attack can be met with no roll: not in its last wave, nor when overrun."""
    can_pay = cost.supplies <= game.campaign.supplies
    return can_pay and game.story.waves != 1 and not is_overrun(game)


def stake_of(game: Game, roll: Roll, actor: Survivor, cost: Cost, *, in_attack: bool) -> str:
    """A party's stakes are one step worse in the last wave, and one more if it is overrun."""
    stake: str = roll.stake or ""
    overrun = in_attack and is_overrun(game)
    if in_attack and heads(game) > 1:
        for _ in range(overrun + (game.story.waves == 1)):
            stake = "life" if stake in DEADLY else "bite"
    elif stake == "life" and heads(game) == 1 and not overrun:
        # One bad roll should not end the whole game at once.
        stake = "bite"
    return _losable(game, stake, actor, cost)


def supplies_at_stake(game: Game, paid: int = 0) -> int:
    left = game.campaign.supplies - paid
    return min(left, max(2, left // 2))


def gain_of(game: Game, gain: Gain, actor: Survivor, *, daring: bool = False) -> Gain:
    """Risking a life brings more, and a party with plenty finds less.

    No gain is empty: spare gear is a supply, calm with no Fear to lose is a die, and ranks that
    the clock does not have yet are a head start.
    """
    campaign = game.campaign
    supplies = gain.supplies
    if supplies > 1:
        supplies = max(1, supplies - campaign.supplies // _PLENTY)
    if daring:
        supplies += bool(supplies or gain.gear)
    gear = gain.gear
    if gear and gear in carried(game.step, actor):
        gear, supplies = None, supplies + 1
    calm = gain.calm and any(each.fear > 1 for each in campaign.present(actor.group))
    ranks = 0 if campaign.attack else min(gain.clock, campaign.clock)
    return Gain(
        supplies=supplies,
        gear=gear,
        clock=ranks,
        head_start=gain.head_start + (0 if ranks else gain.clock),
        dice=gain.dice + (gain.calm and not calm),
        security=gain.security if campaign.sanctuary else 0,
        calm=calm,
        cure=gain.cure,
    )


def cost_of(game: Game, cost: Cost, actor: Survivor) -> Cost:
    """Gear that the survivor lacks is paid for in supplies."""
    supplies = cost.supplies + (heads(game) // _CROWD if cost.supplies else 0)
    if cost.gear and not carried(game.step, actor):
        return structs.replace(cost, gear=False, supplies=supplies + 2)
    return structs.replace(cost, supplies=supplies)


def sure_terms(game: Game, approach: Approach, actor: Survivor) -> tuple[Gain, Cost]:
    """Gear with no roll always has its price."""
    gain, cost = gain_of(game, approach.gain, actor), cost_of(game, approach.cost, actor)
    if gain.gear:
        cost = structs.replace(cost, supplies=max(cost.supplies, _PRICE_OF_GEAR))
    return gain, cost


def payable(game: Game, cost: Cost) -> Cost:
    """Supplies that the party lacks are paid for in noise and Fear."""
    if (short := cost.supplies - game.campaign.supplies) > 0:
        return Cost(game.campaign.supplies, cost.gear, cost.clock + 1, cost.fear or short > 1)
    return cost


def net(gain: Gain, cost: Cost) -> tuple[Gain, Cost]:
    """With no roll between them, a gain and a cost of one kind cancel out."""
    ranks, fear = min(gain.clock, cost.clock), gain.calm and cost.fear
    return (
        structs.replace(gain, clock=gain.clock - ranks, calm=gain.calm and not fear),
        structs.replace(cost, clock=cost.clock - ranks, fear=cost.fear and not fear),
    )


def _losable(game: Game, stake: str, actor: Survivor, cost: Cost) -> str:
    """The card's stake, or the nearest that this survivor has to lose."""
    campaign = game.campaign
    if stake == "bite" and not game.is_on("infection"):
        return "life" if actor.id in game.story.bitten else "wound"
    if stake == "bite" and not campaign.solo:
        return "maybe_bite"
    if stake == "cut_off" and not campaign.companions(actor):
        stake = "gear"
    if stake == "gear" and (cost.gear or not carried(game.step, actor)):
        stake = "supplies"
    if stake == "sanctuary" and not campaign.sanctuary:
        stake = "supplies"
    return "fear" if stake == "supplies" and campaign.supplies <= cost.supplies else stake
