"""Which card comes next. Pressure builds, peaks in an attack or a turning, and then it is quiet."""

from collections.abc import Callable

from sd_core.api import Survivor, phrase, spend_rank
from sd_director.balance import waves
from sd_director.barring import barred_tags
from sd_director.deck.listed import ListedCard
from sd_director.game import PLAIN, SCENES_A_DAY, Game
from sd_director.gear import carried
from sd_director.memory import can_fill, is_behind, memories, met_lately
from sd_director.outcomes import turn
from sd_director.spotlight import in_line

_PEAK = 8
"""The peak comes when the scenes since the last one and the clock add up to this."""
_INCUBATION = 3
"""Scenes between a bite and the earliest turning, in which a cure may be found."""
_MEMORY_SHARE = 1 / 3
_SCENARIO_SHARE = 0.2
_SCENES_A_STRANGER = 8
_WELL_ARMED = 2
"""Once this many survivors carry gear, cards that offer more are drawn less often."""


def pass_time(game: Game) -> None:
    """Ends an attack that has been fought out, and a day that has had its scenes."""
    campaign, story = game.campaign, game.story
    if campaign.attack and story.waves == 0:
        game.step.perform("clear")
    if not campaign.attack:
        story.waves = None
    if story.today >= game.step.setting(SCENES_A_DAY):
        story.today, hungry = 0, not campaign.supplies
        game.step.perform("tick")
        if hungry and (present := campaign.present()):
            game.tell(phrase("director.pace.hunger"))
            game.step.perform("fear", on=[min(present, key=lambda each: each.fear)])
    if not campaign.attack and (ranks := min(story.head_start, campaign.clock)):
        story.head_start -= ranks
        campaign.clock -= ranks
        game.tell(phrase("director.pace.head_start", count=ranks), aside=True)


def reach_peak(game: Game) -> None:
    """Spends the clock on a turning or an attack, once the next scene is with the party."""
    campaign, story = game.campaign, game.story
    if _is_peak(game) and not (campaign.attack or story.rest_due) and _is_with_the_party(game):
        ripe = (
            each
            for each in campaign.present()
            if story.played - story.bitten.get(each.id, -_INCUBATION) >= _INCUBATION
        )
        if doomed := next(filter(game.is_infected, ripe), None):
            game.tell(phrase("director.pace.turning", name=doomed))
            turn(game, doomed)
            story.pressure, story.rest_due = 0, True
        elif not campaign.sanctuary or campaign.clock > campaign.sanctuary.security:
            game.step.perform("attack")
    if campaign.attack and story.waves is None:
        story.waves = waves(game, campaign.attack.zombies)
        story.pressure, story.rest_due = 0, True


def next_card(game: Game, star: Survivor) -> ListedCard:
    draw, story = _Draw(game, star), game.story
    if not star.alive:
        return draw.one("zombie") or PLAIN["zombie"]
    if not story.played:
        card = draw.one("opening")
    elif game.is_cut_off(star):
        card = draw.one("cut_off")
    elif game.campaign.attack:
        card = draw.one("attack")
        story.waves = story.waves if card else 0
    elif story.rest_due:
        card, story.rest_due = draw.one("quiet"), False
    elif _is_peak(game):
        # The walls hold, so the trouble has to start inside them.
        card = _paid_for(game, draw.one("complications", lambda c: "sanctuary" in c.values))
        story.pressure, story.rest_due = 0, True
    else:
        card = _build_up(game, draw)
        story.pressure += 1
    return card or draw.one("outside") or draw.one("strangers") or PLAIN["outside"]


def _is_with_the_party(game: Game) -> bool:
    star = in_line(game)[0]
    return star.alive and not game.is_cut_off(star)


def _is_peak(game: Game) -> bool:
    clock = game.campaign.clock
    return clock > 0 and game.story.pressure >= 2 and game.story.pressure + clock >= _PEAK


def _build_up(game: Game, draw: "_Draw") -> ListedCard | None:
    """A cure, a scene of the scenario, a memory or a stranger, if one is due. Otherwise any."""
    story = game.story
    strangers = sum(map(len, story.memories.values()))
    card = None
    if "bitten" in draw.values and game.step.draw((True, False)):
        card = draw.one("outside", lambda card: "bitten" in card.values)
    own = sum(each.startswith(f"{story.scenario}.scenes.") for each in story.seen)
    if not card and own < _SCENARIO_SHARE * story.played and not is_behind(game):
        card = draw.one("outside", lambda card: card.deck == story.scenario)
    if not card and draw.owes_a_memory:
        card = draw.one("outside", lambda card: card.remembers)
    # Meeting a stranger makes a memory, if there is none to draw on yet.
    needed = draw.owes_a_memory or strangers * _SCENES_A_STRANGER < story.played - 1
    if not card and needed and not any(met_lately(game, each) for each in story.last_met):
        card = draw.one("strangers")
    if card:
        return card
    can_twist = game.campaign.clock >= 2
    match game.step.draw(("scenario", "common", "complication"), (2, 4, 5 * can_twist)):
        case "scenario":
            return draw.one("outside", lambda card: card.deck == story.scenario)
        case "complication":
            return _paid_for(game, draw.one("complications"))
    return draw.one("outside", lambda card: card.deck != story.scenario)


def _paid_for(game: Game, complication: ListedCard | None) -> ListedCard | None:
    if complication:
        spend_rank(game.step)
        game.campaign.complication = True
        game.tell(phrase("director.pace.complication"), aside=True)
    return complication


class _Draw:
    """Draws among the cards that fit this survivor and this game, and have not been seen."""

    def __init__(self, game: Game, star: Survivor) -> None:
        self._game, self._star = game, star
        self._gone = {*game.story.seen, *game.ledger.thrown}
        self._barred = barred_tags(game)
        armed = sum(bool(carried(game.step, each)) for each in game.campaign.present())
        self._well_armed = armed >= _WELL_ARMED
        self.values = can_fill(memories(game, star))
        due = int(_MEMORY_SHARE * (game.story.played + 1))
        self.owes_a_memory = game.story.remembered < due or is_behind(game)

    def one(
        self, kind: str, wanted: Callable[[ListedCard], bool] | None = None
    ) -> ListedCard | None:
        game = self._game
        # A card's `day` is one of seven, however long this game is.
        day = max(game.campaign.day * 7 / game.rescue_day, 1)
        cards = [
            card
            for card in filter(wanted, game.shelf.stock(game.story.scenario).cards.get(kind, ()))
            if card.id not in self._gone
            and card.values <= self.values
            and card.body.day <= day
            and self._barred.isdisjoint(card.body.tags)
            and (not card.body.needs or f"{card.deck}.{card.body.needs}" in game.story.flags)
        ]
        return game.step.draw(cards, [self._weight(card) for card in cards]) if cards else None

    def _weight(self, card: ListedCard) -> int:
        weight = 4 if self._star.type in card.body.roll else 1
        if card.deck == self._game.story.scenario:
            weight *= 12 if card.body.needs else 3
        if not (self._well_armed and card.offers_gear):
            weight *= 8
        return weight * (20 if self.owes_a_memory and card.remembers else 1)
