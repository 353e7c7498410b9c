"""Tells what a player's sentence is: an approach, a plan, a telling, an answer or a question.

Only a sentence that plainly repeats a choice is acted on at once.
"""

from contextlib import suppress

from sd_core.api import Choice, Narrated, Refusal, Report, lines, phrase, small_print
from sd_director.game.game import TOPIC, Game
from sd_director.game.state import OpenScene
from sd_director.hearing import matching, plans
from sd_director.hearing.acting import LONGEST_PLAN, act
from sd_director.scenes.outcomes import keep
from sd_director.telling import stage, start

_ANSWERS = ("no_and", "no_but", "no_but", "yes_but", "yes_but", "yes_and")
"""For each face of the die."""


def hear(game: Game, scene: OpenScene, text: str) -> bool:
    """A sentence in a solo chat, or a reply to the bot. False if it may be anything else."""
    step = game.step
    try:
        if matching.is_a_look(step, text):
            step.answer(*stage.view(game, scene))
        elif matching.is_a_question(step, text):
            _put_to_the_die(game, scene, text)
        elif scene.asks:
            return step.player in stage.awaited(game, scene) and _answer(game, scene, text)
        elif not plans.take_what_it_repeats(game, scene, text):
            teller = game.campaign.find_survivor(game.story.teller)
            return not (teller and step.owns(teller)) and _take_as_a_plan(game, scene, text)
    except Refusal as refusal:
        # Talk that is refused gets no answer. All that refuses here does so before any change.
        step.answer(refusal.words, refusal.choices)
    return True


def hear_a_title(game: Game, text: str) -> bool:
    """A story can be chosen by saying its title."""
    titles = start.titles(game)
    if (found := matching.repeated(game.step, text, [*titles.values()])) is not None:
        game.step.run("scenario", [*titles][found])
    return found is not None


def hear_a_telling(game: Game, scene: OpenScene, text: str) -> None:
    """The sentence may have told of the last success, and have been kept for the book."""
    step = game.step
    is_kept = any(isinstance(each, Narrated) for each in step.events)
    if scene.asks:
        if game.campaign.solo:
            game.story.teller = 0
            words = phrase("director.plan.kept" if is_kept else "director.plan.which")
            step.answer(words, stage.view(game, scene)[1])
    elif not is_kept:
        with suppress(Refusal):
            _take_as_a_plan(game, scene, text)
    elif plans.own_actors(game, scene):
        label = phrase("director.plan.instead")
        instead = Choice(label, "/risk", step.player, topic=TOPIC, arguments=text[:LONGEST_PLAN])
        step.answer(small_print(phrase("director.plan.kept")), [instead])


def hear_a_risk(game: Game, scene: OpenScene, text: str) -> None:
    """`/risk` with words is always an approach or a plan."""
    if scene.asks:
        raise Refusal("director.no.no_roll").offering(*stage.view(game, scene)[1])
    _take_back_a_telling(game, text)
    if not plans.take_what_it_repeats(game, scene, text):
        plans.offer_aims(game, scene, text)


def _take_back_a_telling(game: Game, text: str) -> None:
    """A sentence that was kept as a telling leaves the book when it turns out to be a plan."""
    step = game.step
    if step.player and (latest := next(step.history(Narrated), None)):
        told = latest.event(Narrated)
        if told.player == step.player.id and told.text.split() == text.split():
            step.rewrite(latest, Narrated(told.narrator, ""), Report(""))


def _take_as_a_plan(game: Game, scene: OpenScene, text: str) -> bool:
    """In a group, one word is only a remark."""
    if game.campaign.solo and matching.is_a_remark(game.step, text):
        _ask_which(game, scene)
        return True
    is_enough = len(matching.stems(game.step, text)) >= (1 if game.campaign.solo else 2)
    if is_a_plan := is_enough and bool(plans.own_actors(game, scene)):
        plans.offer_aims(game, scene, text)
    return is_a_plan


def _answer(game: Game, scene: OpenScene, text: str) -> bool:
    """In a group, a sentence is no vote: it may only be an argument."""
    step, may_be_a_telling = game.step, bool(game.story.teller)
    if scene.is_for_all and not game.campaign.solo:
        return False
    ballots = stage.ASKING[scene.asks].ballots(game, scene)
    labels = [step.wording(getattr(each.label, "key", "")) for each in ballots]
    loosely = scene.is_for_all and not may_be_a_telling
    named = [str(each.id) for each in step.names.anywhere_in(text)] if loosely else []
    picked = [number for number, each in enumerate(ballots) if each.key in named]
    found = (
        picked[0] if len(picked) == 1 else matching.repeated(step, text, labels, loosely=loosely)
    )
    if found is not None:
        act(game, scene, str(found + 1))
    elif not (scene.is_for_all or matching.is_a_remark(step, text)):
        act(game, scene, f"say {text}")
    elif may_be_a_telling:
        return False
    else:
        _ask_which(game, scene)
    return True


def _ask_which(game: Game, scene: OpenScene) -> None:
    game.step.answer(phrase("director.plan.which"), stage.view(game, scene)[1])


def _put_to_the_die(game: Game, scene: OpenScene, text: str) -> None:
    """The answer colours the scene, and changes none of its terms."""
    step = game.step
    if matching.wants_more_than_yes(step, text):
        words, choices = stage.view(game, scene)
        step.answer(lines(small_print(phrase("director.oracle.open")), words), choices)
        return
    keep(game, scene)
    [face] = step.roll(1)
    answer = phrase(f"director.oracle.{_ANSWERS[face - 1]}")
    question = " ".join(text.split())[:LONGEST_PLAN]
    game.tell(phrase("director.oracle.asked", question=question, face=face, answer=answer))
