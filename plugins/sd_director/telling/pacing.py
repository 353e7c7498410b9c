"""What comes next. Pressure builds, peaks in an attack or a turning, and then it is quiet."""

from sd_core.api import Survivor, phrase, small_print, spend_rank
from sd_director.deck.listed import ListedCard
from sd_director.game.drawing import Draw
from sd_director.game.game import PLAIN, SCENES_A_DAY, Game
from sd_director.game.spotlight import in_line
from sd_director.scenes.balance import waves
from sd_director.scenes.outcomes import turn
from sd_director.terms import gains, harms
from sd_director.terms.effects import fit

_PEAK = 7
"""The peak comes when the scenes since the last one and the clock add up to this."""
_INCUBATION = 3
"""Scenes between a bite and the earliest turning, in which a cure may be found."""
_A_NIGHT_INSIDE = (gains.Calm(), gains.Lull(2))


def is_dusk(game: Game) -> bool:
    return game.story.today >= game.step.setting(SCENES_A_DAY)


def end_attack(game: Game) -> None:
    """It has been fought out, or a party on the road has slipped away in the dark."""
    if game.campaign.attack and (game.story.waves == 0 or (game.place and is_dusk(game))):
        game.step.perform("clear")
    if not game.campaign.attack:
        game.story.waves = None


def pass_time(game: Game) -> None:
    """Ends a day that has had its scenes. A night in a sanctuary calms, and one unfed frightens."""
    campaign, story = game.campaign, game.story
    if is_dusk(game):
        present, had = campaign.present(), campaign.supplies
        if campaign.sanctuary and game.place:
            game.narrate(phrase("director.pace.slept", place=campaign.sanctuary.name))
            game.bring(now := game.here(*present), fit(now, _A_NIGHT_INSIDE), "gained")
            game.step.perform("abandon")
        story.today = 0
        game.step.perform("tick")
        days = game.rescue_day - campaign.day
        if had:
            game.tell(small_print(phrase("director.pace.meal")), aside=True)
        elif present:
            game.tell(phrase("director.pace.hunger"))
            game.bring(game.here(*present), [harms.Fright()], "paid")
        if days > 0:
            game.tell(small_print(phrase("director.scene.countdown", days=days)), aside=True)
    # The last rank stays, or a careful party would never meet an attack.
    if not campaign.attack and (ranks := min(story.head_start, campaign.clock - 1)) > 0:
        story.head_start -= ranks
        campaign.clock -= ranks
        game.tell(phrase("director.pace.head_start", count=ranks), aside=True)


def reach_peak(game: Game) -> None:
    """Spends the clock on a turning or an attack, once the next scene is with the party."""
    campaign, story = game.campaign, game.story
    is_busy = campaign.attack or story.rest_due or story.arrived or story.next
    if _is_peak(game) and not is_busy and _is_with_the_party(game):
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
        # The rules count as few as one zombie, and the cards tell of crowds.
        game.tell(phrase("director.pace.more"))
        left_today = game.step.setting(SCENES_A_DAY) - story.today
        story.waves = waves(game, campaign.attack.zombies)
        story.waves = min(story.waves, left_today) if game.place else story.waves
        story.pressure, story.rest_due = 0, True


def next_card(game: Game, draw: Draw, star: Survivor) -> ListedCard:
    story = game.story
    if not star.alive:
        return draw.one("zombie") or PLAIN["zombie"]
    if not story.played:
        card = draw.one("opening")
    elif game.is_cut_off(star):
        card = draw.one("cut_off")
    elif game.campaign.attack:
        card = draw.one("attack")
        story.waves = story.waves if card else 0
    else:
        card = _promised(game, draw) or _in_its_turn(game, draw)
        story.pressure += card is None or card.kind != "quiet"
    return card or draw.one("outside", "strangers") or PLAIN["outside"]


def _promised(game: Game, draw: Draw) -> ListedCard | None:
    """The scene that the last one named, or the one that the party came here for."""
    story = game.story
    card, story.next = game.shelf.cards.get(story.next), ""
    if card and card.id not in (*story.seen, *game.ledger.thrown) and draw.fits(card):
        return card
    if story.arrived:
        story.rest_due = False
        return draw.one("outside", "quiet", wanted=lambda card: card.body.at)
    return None


def _in_its_turn(game: Game, draw: Draw) -> ListedCard | None:
    story = game.story
    if story.rest_due:
        story.rest_due = False
        return draw.one("quiet")
    if _is_peak(game):
        # The walls hold, so the trouble has to start inside them.
        story.pressure, story.rest_due = 0, True
        return _paid_for(game, draw.one("complications", wanted=lambda c: "sanctuary" in c.values))
    cards = draw.fitting("outside", "strangers", *["complications"] * (game.campaign.clock >= 2))
    if "bitten" in draw.known and game.step.draw((True, False)):
        cards = [card for card in cards if "bitten" in card.values] or cards
    elif game.place and game.progress and story.today + 1 == game.step.setting(SCENES_A_DAY):
        # Evening is the time to look for a roof.
        cards += draw.fitting("quiet")
    card = draw.among(cards)
    return _paid_for(game, card) if card and card.kind == "complications" else card


def _is_with_the_party(game: Game) -> bool:
    return any(star.alive and not game.is_cut_off(star) for star in in_line(game)[:1])


def _is_peak(game: Game) -> bool:
    clock = game.campaign.clock
    return clock > 0 and game.story.pressure >= 2 and game.story.pressure + clock >= _PEAK


def _paid_for(game: Game, complication: ListedCard | None) -> ListedCard | None:
    if complication:
        spend_rank(game.step)
        game.campaign.complication = True
        game.tell(small_print(phrase("director.pace.complication")), aside=True)
    return complication
