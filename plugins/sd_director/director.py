"""The hooks by which the director takes the ZM's place."""

from collections.abc import Iterator, Sequence

from sd_core.api import (
    Breached,
    CampaignStarted,
    Choice,
    Chronicle,
    Counter,
    Died,
    Event,
    Halted,
    Phase,
    Player,
    Pool,
    Risk,
    RuleSwitched,
    Section,
    Step,
    Survivor,
    Text,
    Use,
    Words,
    hookimpl,
    is_in_character,
    joined,
    listed,
    phrase,
    plain,
)
from sd_director.deck.shelf import Shelf
from sd_director.game.barring import note_lines, tag_choices
from sd_director.game.game import TOPIC, Game
from sd_director.game.state import STORY
from sd_director.hearing import listening
from sd_director.hearing.commands import party_choices
from sd_director.hearing.usual_commands import TYPED
from sd_director.scenes.outcomes import throw_away
from sd_director.telling import flow, hopes, stage
from sd_director.telling.facts import facts_of
from sd_director.telling.route_map import route_section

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
        if timer == stage.TIMER and step.campaign.phase is Phase.PLAYING:
            flow.lose_patience(Game(step, self._shelf))

    @hookimpl
    def talk(self, step: Step, text: Text) -> bool | None:
        if not (game := self._listening(step, text)):
            return None
        if game.story.question == "scenario":
            return listening.hear_a_title(game, plain(text)) or None
        return (game.scene and listening.hear(game, game.scene, plain(text).strip())) or None

    @hookimpl(specname="talk", trylast=True)
    def talk_that_may_have_been_kept(self, step: Step, text: Text) -> None:
        if (game := self._listening(step, text)) and game.scene:
            listening.hear_a_telling(game, game.scene, plain(text).strip())

    @hookimpl
    def take_over(self, step: Step, command: str, text: str) -> bool | None:
        """A typed command may answer the scene. Those that a ZM would ration are rationed here."""
        if step.by_rule or command not in TYPED or step.slot(STORY).rolling is not None:
            return None
        return TYPED[command](Game(step, self._shelf), text) or None

    @hookimpl
    def modify_pool(self, step: Step, risk: Risk, pool: Pool) -> None:
        story = step.slot(STORY)
        if story.scene or story.rolling is not None:
            # A scene has zombies in it, also for a party that has a sanctuary to go back to.
            pool.needless = False
        if dice := story.rolling:
            key = "edge" if story.finale else "easy" if dice > 0 else "hard"
            pool.add(dice, phrase(f"director.add.{key}", dice=abs(dice)))
        if story.dice:
            pool.add(story.dice, phrase("director.add.confidence", dice=story.dice))
        if story.covered:
            pool.add(_COVER_DICE, phrase("director.end.cover", dice=_COVER_DICE))
        if story.people and not risk.has("alone"):
            for guest in Game(step, self._shelf).guests():
                pool.add(1, phrase("director.add.guest", name=guest))

    @hookimpl
    def react(self, step: Step, event: Event) -> None:
        if isinstance(event, Halted):
            if scene := (game := Game(step, self._shelf)).scene:
                throw_away(game, scene)
        elif event == RuleSwitched("director", False):
            step.withdraw(TOPIC)
            step.cancel_timer(stage.TIMER)

    @hookimpl
    def decide(self, step: Step, event: Event, choices: Sequence[Choice]) -> bool:
        """A death and a breach call for Fear. Anything else costs only what the scene said."""
        campaign = step.campaign
        if campaign.in_session and isinstance(event, Died | Breached):
            if isinstance(event, Died):
                shaken = campaign.present(campaign.survivor(event.survivor).group)
            else:
                shaken = [each for each in campaign.present() if each.id in event.caught]
            if shaken and not step.slot(STORY).finale:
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

    @hookimpl(tryfirst=True)
    def panel(self, step: Step) -> Iterator[Choice]:
        if step.campaign.in_session:
            yield Choice(phrase("director.scene.show"), "/scene", step.player, Use.EACH)

    @hookimpl
    def awaited(self, step: Step) -> list[Player]:
        game = Game(step, self._shelf)
        scene = game.scene if game.campaign.phase is Phase.PLAYING else None
        return stage.awaited(game, scene) if scene else []

    @hookimpl
    def book_section(self, chronicle: Chronicle) -> Section | None:
        return route_section(chronicle, self._shelf)

    @hookimpl
    def counters(self, step: Step) -> list[Counter]:
        return Game(step, self._shelf).deck.counters

    @hookimpl
    def sheet_notes(self, step: Step, survivor: Survivor) -> Words | None:
        if step.player and step.owns(survivor) and (step.private or step.campaign.solo):
            return hopes.reminder(Game(step, self._shelf), step.player) or None
        return None

    @hookimpl
    def status_lines(self, step: Step) -> Words | None:
        game = Game(step, self._shelf)
        if not (game.campaign.in_session and (scene := game.scene)):
            return None
        place, guests, name = game.place, list(game.guests()), game.named(scene.spotlight)
        parts = [
            phrase("director.route.at", place=place.words("title")) if place else "",
            phrase("director.scene.guests", names=listed(guests)) if guests else "",
            phrase("director.scene.rescue", day=game.rescue_day),
            "" if scene.asks else phrase("director.scene.whose", name=name),
        ]
        return joined(parts, " ")

    @hookimpl
    def campaign_state(self, step: Step) -> dict[str, object]:
        return facts_of(Game(step, self._shelf))

    def _listening(self, step: Step, text: Text) -> Game | None:
        """In a group, only a reply to the bot is meant for it."""
        is_for_us = step.campaign.solo or (step.replied and not step.replied.author)
        is_heard = is_for_us and step.player and step.campaign.in_session and is_in_character(text)
        return Game(step, self._shelf) if is_heard else None
