"""The hooks by which the director takes the ZM's place."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from sd_core.api import (
    Breached,
    CampaignStarted,
    Choice,
    Died,
    Event,
    Halted,
    Phase,
    Player,
    Pool,
    Reader,
    Refusal,
    Risk,
    RiskTaken,
    RuleSwitched,
    Step,
    Survivor,
    Use,
    Words,
    hookimpl,
    named_actor,
    phrase,
)
from sd_director import flow
from sd_director.barring import note_lines, tag_choices
from sd_director.commands import party_choices
from sd_director.deck.shelf import Shelf
from sd_director.game import Game
from sd_director.outcomes import commit
from sd_director.showing import TOPIC, is_risk
from sd_director.spotlight import helpers_of
from sd_director.state import HUNT, SHELTER, STORY, OpenScene, Option

_COVER_DICE = 2


class Director:
    """The rule `director`. `flow` does the directing, and these hooks tell it what has happened."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    @hookimpl
    def after(self, step: Step) -> None:
        if step.events:
            game = Game(step, self._shelf)
            note_lines(game)
            flow.go_on(game)

    @hookimpl
    def deadline(self, step: Step, timer: str) -> None:
        if timer == flow.TIMER and step.campaign.phase is Phase.PLAYING:
            flow.lose_patience(Game(step, self._shelf))

    @hookimpl
    def take_over(self, step: Step, command: str, text: str) -> bool | None:
        """A typed command may answer the scene. Those that a ZM would ration are rationed here."""
        if step.by_rule or command not in ("risk", "shelter", "bite", "regroup", "join"):
            return None
        game = Game(step, self._shelf)
        scene = game.scene
        if scene and scene.taken:
            return None
        if command == "risk":
            return _risk_in_own_words(game, scene, text) if scene and Reader(text) else None
        if command == "join":
            if any(step.owns(game.campaign.survivor(each)) for each in game.story.tried):
                raise Refusal("director.no.too_late")
        elif command == "regroup":
            if game.campaign.in_session:
                raise Refusal("director.no.regroup")
        elif command == "shelter" or text:
            _take_by_its_command(game, scene, SHELTER if command == "shelter" else HUNT)
        return None

    @hookimpl
    def modify_pool(self, step: Step, risk: Risk, pool: Pool) -> None:
        story = step.slot(STORY)
        if story.scene:
            # A scene has zombies in it, also for a party that has a sanctuary to go back to.
            pool.needless = False
        if story.dice and risk.survivor.alive:
            pool.add(story.dice, phrase("director.add.confidence", dice=story.dice))
        if story.covered:
            pool.add(_COVER_DICE, phrase("director.end.cover", dice=_COVER_DICE))

    @hookimpl
    def react(self, step: Step, event: Event) -> None:
        if isinstance(event, Halted):
            _throw_away(Game(step, self._shelf))
        elif event == RuleSwitched("director", False):
            step.withdraw(TOPIC)
            step.cancel_timer(flow.TIMER)

    @hookimpl
    def decide(self, step: Step, event: Event, choices: Sequence[Choice]) -> bool:
        """A death and a breach call for Fear. Anything else costs only what the scene said."""
        campaign = step.campaign
        if campaign.in_session and isinstance(event, Died | Breached):
            game = Game(step, self._shelf)
            if isinstance(event, Died):
                shaken = campaign.present(campaign.survivor(event.survivor).group)
            else:
                shaken = [each for each in campaign.present() if each.id in event.caught]
            if shaken and not game.story.finale:
                step.perform("fear", on=shaken)
        return True

    @hookimpl
    def offers(self, step: Step, event: Event) -> list[Choice] | None:
        campaign = step.campaign
        if isinstance(event, CampaignStarted) and campaign.solo:
            return party_choices(Game(step, self._shelf))
        if isinstance(event, Died) and not step.slot(STORY).finale:
            owner = campaign.owner(campaign.survivor(event.survivor))
            is_out = owner.account and not any(each.alive for each in campaign.survivors_of(owner))
            # When nobody is left, the question that ends the game has this choice.
            if is_out and any(each.player for each in campaign.living()):
                return [Choice(phrase("director.end.join"), "/join", owner, Use.EACH)]
        return None

    @hookimpl
    def line_choices(self, step: Step) -> list[Choice]:
        return tag_choices(Game(step, self._shelf))

    @hookimpl
    def panel(self, step: Step) -> Iterator[Choice]:
        if step.campaign.in_session:
            yield Choice(phrase("director.scene.show"), "/scene", step.player, Use.EACH)

    @hookimpl
    def awaited(self, step: Step) -> list[Player]:
        campaign = step.campaign
        scene = Game(step, self._shelf).scene if campaign.phase is Phase.PLAYING else None
        return [campaign.owner(campaign.survivor(scene.spotlight))] if scene else []

    @hookimpl
    def status_lines(self, step: Step) -> Words | None:
        game = Game(step, self._shelf)
        if not (game.campaign.in_session and (scene := game.scene)):
            return None
        name = game.named(scene.spotlight)
        return phrase("director.scene.status", day=game.rescue_day, name=name)

    @hookimpl
    def campaign_state(self, step: Step) -> dict[str, str | None]:
        game = Game(step, self._shelf)
        if not (game.campaign.in_session and (scene := game.scene)):
            return {"scene": None}
        if game.story.finale:
            return {"scene": f"{scene.card}.{scene.spotlight}"}
        plain = game.card(scene).deck == "plain"
        return {"scene": f"{scene.card}.{game.story.played}" if plain else scene.card}


def _risk_in_own_words(game: Game, scene: OpenScene, text: str) -> bool | None:
    """It has the terms of the player's first roll. A bystander's risk settles nothing."""
    step, campaign = game.step, game.campaign
    own = [each for each in scene.options if step.owns(campaign.survivor(each.actor))]
    if not own:
        star = game.named(scene.spotlight)
        if game.story.finale:
            raise Refusal("director.no.wait_your_turn", name=star)
        step.rules.commands["risk"].run(step, text)
        step.answer(phrase("director.scene.still_open", name=star))
        return True
    hero = None if game.story.finale else _named_first(game, scene, text)
    own.sort(key=lambda each: not (hero and each.actor == hero.id))
    rolls = [each for each in (*own, *scene.options) if is_risk(each)]
    model = rolls[0] if rolls else Option(key="roll.", actor=0)
    actor = hero.id if hero else model.actor if model in own else own[0].actor
    if hero:
        campaign.owner(hero).active = hero.id
    commit(game, scene, option := structs.replace(model, actor=actor, own_words=True))
    step.run("risk", f"alone {text}" if "alone" in option.modifiers else text)
    taken = next((each for each in step.events if isinstance(each, RiskTaken)), None)
    if not taken:
        raise Refusal("director.no.no_roll")
    if campaign.supplies < option.cost.supplies:
        raise Refusal("director.no.cannot_add", has=step.opening.supplies)
    roller, planned = campaign.survivor(taken.survivor), campaign.survivor(actor)
    if roller is not planned:
        if game.story.finale or not planned.alive or roller not in campaign.companions(planned):
            raise Refusal("director.no.wait_your_turn", name=planned)
        option.actor = roller.id
    return True


def _named_first(game: Game, scene: OpenScene, text: str) -> Survivor | None:
    """Someone who leads a party may say who acts: `/risk Zuri runs ahead`."""
    star, hero = game.campaign.survivor(scene.spotlight), named_actor(game.step, text)
    return hero if star.alive and hero in helpers_of(game, star) else None


def _take_by_its_command(game: Game, scene: OpenScene | None, key: str) -> None:
    """`/shelter` and `/bite` work when the scene offers them. Any seeker may call for shelter."""
    option = next((each for each in scene.options if each.key == key), None) if scene else None
    if key == SHELTER and game.campaign.sanctuary:
        return
    if not (scene and option):
        raise Refusal(f"director.no.{key}")
    if key == HUNT and not game.step.owns(game.campaign.survivor(option.actor)):
        raise Refusal(f"director.no.{key}")
    commit(game, scene, option)


def _throw_away(game: Game) -> None:
    """Only the ledger changes, so that `/undo` passes over it and never brings the card back."""
    if scene := game.scene:
        game.ledger.halted = scene.number
        game.ledger.thrown += [scene.card] if game.card(scene).deck != "plain" else []
        game.step.withdraw(TOPIC)
