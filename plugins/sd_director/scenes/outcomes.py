"""Taking an option, and all that follows from it. The label has said all of it beforehand."""

from sd_core.api import (
    MAIN_GROUP,
    TABLE,
    Event,
    Outcome,
    Phase,
    Refusal,
    Report,
    RiskTaken,
    ShelterSought,
    Status,
    Survivor,
    Words,
    joined,
    phrase,
    small_print,
    story,
)
from sd_director.game.game import SCENES_A_DAY, TOPIC, Game
from sd_director.game.memory import STRANGERS, note_who_knows, values_of
from sd_director.game.spotlight import had_a_turn
from sd_director.game.state import Deed, OpenScene
from sd_director.scenes.option import HUNT, SHELTER, STAY, Option, risk_of
from sd_director.scenes.options import die_to_lend
from sd_director.scenes.showing import approach_text, scene_text
from sd_director.terms import harms
from sd_director.terms.effects import amount, merged

_FAILED = (Outcome.FAILURE, Outcome.NO_DICE)
_SCENES_TO_LEARN = 3
_WAYS_TO_FLEE = ("ran", "let_go", "first")


class ScenePlayed(Event, frozen=True):
    """Someone acted on a scene."""

    card: str


def take(game: Game, scene: OpenScene, option: Option, plan: Words = "") -> None:
    """Acts on an option. The outcome of a `plan` uses none of the card's lines."""
    close(game, scene)
    outcome, actor = _attempt(game, scene, option, plan), game.campaign.survivor(option.actor)
    if option.is_risk and actor.status is not Status.ZOMBIE:
        game.story.dice = 0
    had_a_turn(game, actor)
    taken = _Taken(game, scene, option, outcome or Outcome.SUCCESS, bool(plan))
    if game.story.finale:
        taken.settle_finale()
    else:
        taken.settle()


def seek_shelter(game: Game, scene: OpenScene, option: Option) -> None:
    """The scene stays open, since its own choice is still to be made."""
    _go_on_with(game, scene)
    scene.searched = True
    if not (outcome := _attempt(game, scene, option)):
        game.story.voting = True
    elif outcome in _FAILED and option.stake:
        game.bring(game.here(game.star(scene)), [option.stake], "paid")


def lend_a_die(game: Game, scene: OpenScene) -> None:
    if not (option := die_to_lend(game, scene)):
        raise Refusal("director.no.such_approach")
    if not game.step.owns(lender := game.campaign.survivor(option.actor)):
        raise Refusal("director.no.not_yours", player=game.campaign.owner(lender))
    _go_on_with(game, scene)
    game.story.lent = True
    game.tell(
        joined(["▸", phrase("director.label.lend", name=lender, other=game.star(scene))], " ")
    )
    game.bring(game.here(lender), [*option.gain, *option.cost], "")


def close(game: Game, scene: OpenScene) -> None:
    _go_on_with(game, scene)
    game.story.scene, game.ledger.ballots, game.ledger.offers = None, {}, {}
    game.step.withdraw(TOPIC)


def keep(game: Game, scene: OpenScene) -> None:
    """A scene goes into the book when something first happens in it.

    Until then the last success may still be told, which belongs before it.
    """
    if not (scene.kept or scene.ways):
        scene.kept, report = True, Report(story(scene_text(game, scene)))
        game.step.keep(ScenePlayed(scene.card), report, to=TABLE, lasting=False)


def throw_away(game: Game, scene: OpenScene) -> None:
    """Of the slots only the ledger changes, so that `/undo` never brings the card back."""
    game.ledger.halted = scene.number
    if game.card(scene).deck != "plain":
        game.ledger.thrown.append(scene.card)
    latest = next(game.step.history(ScenePlayed), None) if scene.kept else None
    if latest and latest.event(ScenePlayed).card == scene.card:
        game.step.rewrite(latest, ScenePlayed(scene.card), Report(""))
    game.step.withdraw(TOPIC)


def _go_on_with(game: Game, scene: OpenScene) -> None:
    if game.campaign.phase is Phase.PAUSED:
        game.step.perform("resume")
    keep(game, scene)
    game.story.silences, game.story.teller = 0, 0


def _attempt(game: Game, scene: OpenScene, option: Option, plan: Words = "") -> Outcome | None:
    """Tells what is done, and runs the command that it stands for. None if nothing was rolled."""
    step, actor = game.step, game.campaign.survivor(option.actor)
    game.campaign.owner(actor).active = step.acting = actor.id
    approach = plan or approach_text(game, scene, option)
    says_who = isinstance(plan, str) and plan.casefold().startswith(actor.name.casefold())
    chose = phrase("director.result.chose", name=actor, approach=approach)
    game.tell(joined(["▸", plan], " ") if says_who else chose)
    before = len(step.events)
    with game.rolling(option.dice):
        if option.is_risk:
            step.run("risk", risk_of(game, option).modifiers or "plain")
        elif option.key == SHELTER:
            step.run("shelter", step.wording(game.card(scene).key("place")))
        elif option.key == HUNT:
            step.run("bite", on=[game.campaign.survivor(option.foe)])
    rolls = (each for each in step.events[before:] if isinstance(each, RiskTaken | ShelterSought))
    return next((each.outcome for each in rolls), None)


def note_deed(game: Game, scene: OpenScene, key: str, doer: Survivor, *, mattered: bool) -> None:
    """Of a survivor's deeds, the epilogue cites the latest of the weightiest."""
    if not (approach := game.card(scene).body.approaches().get(key)) or not doer.alive:
        return
    is_the_storys = game.card(scene).deck == game.story.scenario
    weight = (4 if is_the_storys else 2) * bool(approach.deed) + mattered
    if doer.id not in game.story.deeds or game.story.deeds[doer.id].weight <= weight:
        place = game.place.name if game.place else ""
        game.story.deeds[doer.id] = Deed(scene.card, key, weight, place, scene.cast)


def turn(game: Game, survivor: Survivor) -> None:
    game.story.turned.append(survivor.id)
    game.step.perform("turn", on=[survivor])
    game.campaign.complication = False


class _Taken:
    """An option whose dice have been rolled."""

    def __init__(
        self, game: Game, scene: OpenScene, option: Option, outcome: Outcome, is_plan: bool
    ) -> None:
        self.game, self.scene, self.option, self.outcome = game, scene, option, outcome
        self.card, self.actor = game.card(scene), game.campaign.survivor(option.actor)
        self.is_plan, self.failed = is_plan, outcome in _FAILED
        met = {"stranger": scene.card} if self.card.kind == "strangers" else {}
        self.now = game.here(self.actor, cast=scene.cast | met)

    def settle(self) -> None:
        game, option, actor, kind = self.game, self.option, self.actor, self.card.kind
        state, was_cut_off = game.story, game.is_cut_off(actor)
        state.played, state.today = state.played + 1, state.today + 1
        state.arrived &= was_cut_off or not actor.alive
        state.lull = kind in ("opening", "quiet")
        if kind == "attack" and state.waves:
            state.waves -= 1
        self._part_with_strangers()
        if self.failed:
            self._fail()
        else:
            self._succeed()
        if was_cut_off and actor.alive:
            actor.group = MAIN_GROUP
            game.tell(phrase("director.result.back", name=actor))
        if kind == "complications":
            game.campaign.complication = False
        if option.is_risk and not self.failed:
            self._invite()

    def settle_finale(self) -> None:
        game, option = self.game, self.option
        star = game.star(self.scene)
        game.story.tried.append(star.id)
        if not star.alive:
            return
        if not self.failed:
            game.bring(game.here(star), option.change, "changed")
        if option.key == STAY:
            game.story.covered = True
            game.story.deeds[star.id] = Deed(self.card.id, STAY, 0)
        if option.key == STAY or self.failed:
            self._narrate("lost" if self.failed else "stay.then", star)
            game.step.perform("kill", on=[star])
        else:
            self._narrate("won", star)
            star.status = Status.RESCUED
            game.tell(phrase("director.result.rescued", name=star))

    def _succeed(self) -> None:
        game, option, actor = self.game, self.option, self.actor
        if not self._narrate(f"{option.key}.then", actor) and option.is_risk:
            self._narrate("won", actor)
        if not self.is_plan:
            note_deed(game, self.scene, option.key, actor, mattered=bool(option.change))
        game.bring(self.now, option.change, "changed")
        game.bring(self.now, option.gain, "gained")
        self._pay()
        if calmest := min(game.campaign.present(), key=lambda each: each.fear, default=None):
            game.bring(game.here(calmest), option.harm, "paid")
        if self.outcome is Outcome.FEAR and actor.alive:
            self._leave_someone_behind()

    def _fail(self) -> None:
        game, option = self.game, self.option
        if not self._narrate("lost", self.actor) and option.stake:
            word = harms.Bite.word if isinstance(option.stake, harms.Bite) else option.stake.word
            game.narrate(phrase(f"director.failed.{word}", name=self.actor))
        game.bring(self.now, option.otherwise, "changed")
        self._pay(*[option.stake] if option.stake else ())

    def _pay(self, *stake: harms.Harm) -> None:
        costs = merged([*self.option.cost, harms.Noise(self.option.loud), *stake])
        if amount(costs, harms.Death):
            costs = tuple(each for each in costs if not isinstance(each, harms.Fright))
        self.game.bring(self.now, costs, "paid")

    def _leave_someone_behind(self) -> None:
        """Through Fear, a survivor has all that the label said, and someone else is shaken."""
        game, actor = self.game, self.actor
        if companions := game.campaign.companions(actor):
            other = min(companions, key=lambda each: each.fear)
            cast = self.scene.cast | {"other": str(other.id)}
            if not self._narrate("fled", actor, cast):
                key = f"director.fled.{_WAYS_TO_FLEE[game.story.played % len(_WAYS_TO_FLEE)]}"
                game.narrate(phrase(key, name=actor, other=other))
            game.bring(game.here(other), [harms.Fright()], "paid")
        else:
            game.narrate(phrase("director.fled.alone", name=actor))
            game.bring(self.now, [harms.Fright()], "paid")

    def _part_with_strangers(self) -> None:
        """A friend may come back again. Any other return is the last, unless the card says not."""
        state = self.game.story
        if self.card.kind == "strangers":
            note_who_knows(self.game, self.card.id)
            state.last_met[self.card.id] = state.played
        for name in STRANGERS & self.card.values & self.scene.cast.keys():
            went_well = self.card.kind == "quiet" or (self.option.is_risk and not self.failed)
            state.last_met[self.scene.cast[name]] = state.played
            if name == "left" or self.card.body.last or not went_well:
                state.strangers[self.scene.cast[name]] = "gone"

    def _narrate(self, field: str, whom: Survivor, cast: dict[str, str] | None = None) -> bool:
        """Tells one of the card's lines, if it has it."""
        if self.is_plan or not self.game.step.wording(self.card.key(field)):
            return False
        cast = dict(cast or self.scene.cast)
        if cast.get("other") == str(whom.id):
            cast["other"] = str(self.scene.spotlight)
        self.game.narrate(self.card.words(field, values_of(self.game, cast, whom)))
        return True

    def _invite(self) -> None:
        """The next scene follows at once. Once players know, it is short, or alone left out."""
        game = self.game
        is_a_lull = game.story.lull or game.story.today >= game.step.setting(SCENES_A_DAY)
        if is_a_lull and game.pile("questions") and not self.is_plan:
            # A question may follow, and the next sentence must not be taken for both.
            return
        game.story.teller = self.actor.id
        is_new = self.is_plan or game.story.played <= _SCENES_TO_LEARN
        if is_new or not game.campaign.solo:
            key = "director.result.tell" if is_new else "director.result.tell_again"
            words = phrase(key, player=game.campaign.owner(self.actor))
            game.step.answer(small_print(words), to=TABLE)
