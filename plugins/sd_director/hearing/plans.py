"""A plan in a player's own words: who acts, and what it could be after. It waits for a tap."""

from contextlib import suppress

from sd_core.api import Choice, Reader, Refusal, Survivor, named_actor, phrase
from sd_director.game.game import TOPIC, Game
from sd_director.game.spotlight import helpers_of
from sd_director.game.state import OpenScene
from sd_director.hearing.acting import LONGEST_PLAN, act, extra_in
from sd_director.hearing.matching import listed_as, repeated, stems
from sd_director.scenes.option import AWAY, Extra, Option, with_extra
from sd_director.scenes.options import aims_for, options_of
from sd_director.scenes.showing import aims_of, label_key, terms_of, typed
from sd_director.telling import stage

_MOST_MODIFIER_WORDS = 8


def take_what_it_repeats(game: Game, scene: OpenScene, text: str) -> bool:
    """Takes the approach that the sentence plainly repeats, if that is the sender's to take."""
    step, options = game.step, options_of(game, scene)
    found = repeated(step, text, [step.wording(label_key(game, scene, each)) for each in options])
    if found is None or not step.owns(actor := game.campaign.survivor(options[found].actor)):
        return False
    if (named := named_actor(step, text)) is not actor and named in own_actors(game, scene):
        return False
    act(game, scene, str(found + 1))
    return True


def offer_aims(game: Game, scene: OpenScene, text: str) -> None:
    """Shows each aim with its chance and its stake, the likeliest first."""
    step, star = game.step, game.star(scene)
    if not (own := own_actors(game, scene)):
        raise Refusal("director.no.wait_your_turn", name=star)
    if len(text) > LONGEST_PLAN:
        raise Refusal("director.no.few_words", most=LONGEST_PLAN)
    named, (extra, words) = named_actor(step, text), _modifiers(game, text)
    actor = named if named and named in own else own[0]
    if not (aims := aims_for(game, game.card(scene), star, actor)):
        step.answer(phrase("director.plan.no_dice", name=actor), stage.view(game, scene)[1])
        return

    def likeness(aim: Option) -> int:
        label = stems(step, step.wording(label_key(game, scene, aim)))
        return len(stems(step, words) & (listed_as(step, "away") if aim.key == AWAY else label))

    choices: dict[str, Choice] = {}
    for number, aim in sorted(enumerate(aims, 1), key=lambda each: -likeness(each[1])):
        if better := with_extra(game, aim, extra):
            what = aims_of(game, better) or phrase("director.aim.through")
            line = f"/take {scene.number} plan {number} {actor.id} {typed(extra)}".strip() + ":"
            label, terms = phrase("director.plan.aim", aim=what), terms_of(game, better, aims=False)
            choice = Choice(label, line, step.player, topic=TOPIC, arguments=words, terms=terms)
            choices.setdefault(repr(what), choice)
    if not choices:
        raise Refusal("director.no.cannot_add", has=game.campaign.supplies)
    step.answer(phrase("director.plan.heading", name=actor), choices.values())


def own_actors(game: Game, scene: OpenScene) -> list[Survivor]:
    """The sender's survivors who could act in this scene, the likeliest first."""
    star = game.star(scene)
    rollers = [game.campaign.survivor(e.actor) for e in options_of(game, scene) if e.is_risk]
    helpers = helpers_of(game, star) if star.alive and not game.story.finale else []
    first = [star] if star in rollers else rollers
    return [each for each in (*first, star, *helpers) if game.step.owns(each)]


def _modifiers(game: Game, text: str) -> tuple[Extra, str]:
    """The gear, supplies and truths that a plan starts with, and its words."""
    reader = Reader(text)
    for length in range(min(len(reader.words), _MOST_MODIFIER_WORDS), 0, -1):
        rest = text[reader.peek(length).start :]
        with suppress(Refusal):
            start = Reader(text[: len(text) - len(rest)])
            if not any(":" in word.gap for word in start.words):
                extra = extra_in(game, start, with_gear=True)
                if not start or start.peek().key == "plain":
                    return extra, rest.strip()
    return (), text.strip()
