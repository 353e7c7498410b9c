"""Taking an option, and all that follows from it."""

from msgspec import structs

from sd_core.api import (
    MAIN_GROUP,
    TABLE,
    Event,
    Outcome,
    Phase,
    Report,
    RiskTaken,
    ShelterSought,
    Status,
    Survivor,
    phrase,
    small_print,
    story,
)
from sd_director.deck.form import Approach, Finale, Roll, Stranger
from sd_director.game import Game
from sd_director.memory import STRANGERS, values_of
from sd_director.options import Extra, risk_of
from sd_director.showing import TOPIC, approach_text, is_risk, scene_text
from sd_director.spotlight import had_a_turn
from sd_director.state import HIDE, HUNT, SHELTER, STAY, OpenScene, Option
from sd_director.terms import charge, exact, grant

_FAILED = (Outcome.FAILURE, Outcome.NO_DICE)
_SCENES_TO_LEARN = 3


class ScenePlayed(Event, frozen=True):
    """Someone acted on a scene."""

    card: str


def take(game: Game, scene: OpenScene, option: Option, extra: Extra) -> None:
    """Acts on an option. A roll is settled at the end of the step, once every rule has reacted."""
    commit(game, scene, option)
    actor = game.campaign.survivor(option.actor)
    game.campaign.owner(actor).active = actor.id
    approach = approach_text(game, scene, option)
    game.tell(phrase("director.result.chose", name=actor, approach=approach))
    if is_risk(option):
        game.step.run("risk", risk_of(game, option, extra).modifiers or "plain")
    elif option.key == SHELTER:
        game.step.run("shelter", game.step.wording(game.card(scene).key("place")))
    elif option.key == HUNT:
        game.step.run("bite", on=[game.campaign.survivor(option.foe)])


def commit(game: Game, scene: OpenScene, option: Option) -> None:
    """The scene goes into the book only now, so that one which is thrown away never does."""
    if game.campaign.phase is Phase.PAUSED:
        game.step.perform("resume")
    report = Report(scene_text(game, scene))
    game.step.keep(ScenePlayed(scene.card), report, to=TABLE, lasting=False)
    scene.taken = option


def settle(game: Game, scene: OpenScene, option: Option) -> None:
    """Gives what the taken option promised or takes what it staked, and closes the scene."""
    story, actor = game.story, game.campaign.survivor(option.actor)
    rolls = [each for each in game.step.events if isinstance(each, RiskTaken | ShelterSought)]
    outcome = rolls[0].outcome if rolls else Outcome.SUCCESS
    story.scene, story.silences = None, 0
    game.step.withdraw(TOPIC)
    had_a_turn(game, actor)
    if story.finale:
        _settle_finale(game, scene, option, outcome)
        return
    story.voting |= option.key == SHELTER and not rolls
    story.played += 1
    story.today += 1
    if approach := _approach(game, scene, option):
        _settle_approach(game, scene, option, approach, outcome)
    elif outcome is Outcome.FAILURE:
        exact(game, option.stake, actor)
    if game.card(scene).kind == "attack" and story.waves:
        story.waves -= 1
    if game.card(scene).kind == "complications":
        game.campaign.complication = False


def _approach(game: Game, scene: OpenScene, option: Option) -> Approach | None:
    """None for an option that is not on the card, such as a search for shelter."""
    if option.key == HIDE:
        return Approach(do="")
    card, (table, _, key) = game.card(scene).body, option.key.partition(".")
    return card.roll.get(key, Roll(do="")) if table == "roll" else card.choose.get(key)


def _settle_approach(
    game: Game, scene: OpenScene, option: Option, approach: Approach, outcome: Outcome
) -> None:
    """Through Fear alone, a survivor escapes the stake but leaves the gain behind."""
    card, actor = game.card(scene), game.campaign.survivor(option.actor)
    won, was_cut_off = outcome not in (*_FAILED, Outcome.FEAR), game.is_cut_off(actor)
    if won:
        _reward(game, scene, option, approach)
    elif outcome in _FAILED or isinstance(card.body, Stranger):
        # `lost` tells of a failure. On a stranger's card it tells what became of the stranger.
        _narrate(game, scene, actor, "lost" if card.body.lost else "")
    if outcome is Outcome.FEAR:
        game.tell(phrase("director.result.ran", name=actor))
    dies = outcome in _FAILED and option.stake == "life"
    charge(game, structs.replace(option.cost, fear=False) if dies else option.cost, actor)
    if isinstance(card.body, Stranger):
        memory = "helped" if won and approach.helps else "left"
        game.story.memories.setdefault(memory, []).append(card.id)
        game.story.last_met[card.id] = game.story.played
    for stranger in (each for name, each in scene.cast.items() if name in STRANGERS):
        game.story.last_met[stranger] = game.story.played
    if outcome in _FAILED and actor.alive:
        exact(game, option.stake, actor)
    if was_cut_off and actor.alive:
        actor.group = MAIN_GROUP
        game.tell(phrase("director.result.back", name=actor))
    if won and is_risk(option):
        _invite(game, actor)


def _reward(game: Game, scene: OpenScene, option: Option, approach: Approach) -> None:
    card, actor = game.card(scene), game.campaign.survivor(option.actor)
    if approach.then and not option.own_words:
        _narrate(game, scene, actor, f"{option.key}.then")
    elif is_risk(option) and card.body.won:
        _narrate(game, scene, actor, "won")
    grant(game, scene, option.gain, actor)
    if approach.remember:
        game.story.flags.append(f"{card.deck}.{approach.remember}")
    if isinstance(approach, Roll) and not actor.alive:
        calmest = min(game.campaign.present(), key=lambda each: each.fear, default=actor)
        charge(game, approach.harm, calmest)


def _settle_finale(game: Game, scene: OpenScene, option: Option, outcome: Outcome) -> None:
    star = game.campaign.survivor(scene.spotlight)
    card = game.card(scene).body
    game.story.tried.append(star.id)
    if not star.alive:
        return
    if option.key == STAY:
        game.story.covered = True
        _narrate(
            game, scene, star, "stay.then" if isinstance(card, Finale) and card.stay.then else ""
        )
        game.step.perform("kill", on=[star])
    elif outcome in _FAILED:
        _narrate(game, scene, star, "lost" if card.lost else "")
        game.step.perform("kill", on=[star])
    elif game.campaign.clock and game.is_infected(star):
        game.tell(phrase("director.result.almost", name=star))
        turn(game, star)
    else:
        _narrate(game, scene, star, "won" if card.won else "")
        star.status = Status.RESCUED
        game.tell(phrase("director.result.rescued", name=star))


def turn(game: Game, survivor: Survivor) -> None:
    game.story.turned.append(survivor.id)
    game.step.perform("turn", on=[survivor])
    game.campaign.complication = False


def _narrate(game: Game, scene: OpenScene, actor: Survivor, field: str) -> None:
    if field:
        game.tell(story(game.card(scene).words(field, values_of(game, scene.cast, actor))))


def _invite(game: Game, actor: Survivor) -> None:
    """The next scene follows at once. Once players know, it is short, and alone it is left out."""
    is_new = game.story.played <= _SCENES_TO_LEARN
    if is_new or not game.campaign.solo:
        key = "director.result.tell" if is_new else "director.result.tell_again"
        game.step.answer(small_print(phrase(key, player=game.campaign.owner(actor))), to=TABLE)
