"""Makes sense of a player's own sentence: an approach, a plan, a telling, an answer or a question.

Only a sentence that plainly repeats an approach is acted on at once. A plan waits for a tap.
"""

from collections.abc import Sequence
from contextlib import suppress

from sd_core.api import (
    TABLE,
    Choice,
    Narrated,
    Reader,
    Refusal,
    Survivor,
    Words,
    lines,
    named_actor,
    phrase,
    small_print,
)
from sd_director.game.game import TOPIC, Game
from sd_director.game.spotlight import helpers_of
from sd_director.game.state import OpenScene
from sd_director.hearing.acting import LONGEST_PLAN, act, extra_in
from sd_director.scenes.options import (
    AWAY,
    HIDE,
    HUNT,
    SHELTER,
    Extra,
    Option,
    aims_for,
    with_extra,
)
from sd_director.scenes.showing import aims_of, options_of, terms_of, typed
from sd_director.telling import flow

_MOST_OTHER_WORDS = 1
"""A sentence with more words of its own than this is no longer the approach."""
_FEWEST_WORDS_OF_A_PLAN = 2


def hear(game: Game, scene: OpenScene, text: str) -> bool:
    """A sentence in a solo chat, or a reply to the bot. False if it may be anything else."""
    step, asked = game.step, flow.ASKING.get(scene.asks)
    try:
        if _is_a_look(game, text):
            step.answer(*flow.view(game, scene))
        elif text.endswith(("?", "？")) and _stems(game, text):
            _put_to_the_die(game, scene, text)
        elif asked:
            return step.player in asked.awaited(game, scene) and _answer(game, scene, text)
        elif not _take_what_it_repeats(game, scene, text):
            teller = game.campaign.find_survivor(game.story.teller)
            return not (teller and step.owns(teller)) and _offer_aims(game, scene, text)
    except Refusal as refusal:
        # Talk that is refused gets no answer. All that refuses here does so before any change.
        step.answer(refusal.words, refusal.choices)
    return True


def hear_a_title(game: Game, text: str) -> bool:
    """A story can be chosen by saying its title."""
    names = flow.scenarios(game)
    titles = [game.step.wording(f"deck.{name}.scenario.title") for name in names]
    if (found := _repeated(game, text, titles)) is not None:
        game.step.run("scenario", names[found])
    return found is not None


def hear_a_telling(game: Game, scene: OpenScene, text: str) -> None:
    """The sentence may have told of the last success, and have been kept for the book."""
    step = game.step
    is_kept = any(isinstance(each, Narrated) for each in step.events)
    if scene.asks:
        if game.campaign.solo:
            game.story.teller = 0
            words = phrase("director.plan.kept" if is_kept else "director.plan.which")
            step.answer(words, flow.view(game, scene)[1])
    elif not _own(game, scene):
        return
    elif is_kept:
        label = phrase("director.plan.instead")
        instead = Choice(label, "/risk", step.player, topic=TOPIC, arguments=text[:LONGEST_PLAN])
        step.answer(small_print(phrase("director.plan.kept")), [instead])
    else:
        with suppress(Refusal):
            _offer_aims(game, scene, text)


def plan(game: Game, scene: OpenScene, text: str) -> None:
    """`/risk` with words. It shows who acts and what they could be after, before any die."""
    if scene.asks:
        raise Refusal("director.no.no_roll").offering(*flow.view(game, scene)[1])
    if not _take_what_it_repeats(game, scene, text):
        game.step.answer(*_aims(game, scene, text))


def _answer(game: Game, scene: OpenScene, text: str) -> bool:
    """In a group, a sentence is no vote: it may only be an argument."""
    asked, is_a_question = flow.ASKING[scene.asks], scene.asks == "questions"
    if not is_a_question and not game.campaign.solo:
        return False
    ballots, may_be_a_telling = asked.ballots(game, scene), bool(game.story.teller)
    found = _repeated(
        game,
        text,
        [_template(game, e.label) for e in ballots],
        loosely=not (is_a_question or may_be_a_telling),
    )
    named = [str(each.id) for each in game.step.names.anywhere_in(text)]
    if (
        len(picked := [n for n, each in enumerate(ballots) if each.key in named]) == 1
        and not may_be_a_telling
    ):
        found = picked[0]
    if found is not None:
        act(game, scene, str(found + 1))
    elif is_a_question:
        act(game, scene, f"say {text}")
    elif may_be_a_telling:
        return False
    else:
        game.step.answer(phrase("director.plan.which"), flow.view(game, scene)[1])
    return True


def _offer_aims(game: Game, scene: OpenScene, text: str) -> bool:
    fewest = 1 if game.campaign.solo else _FEWEST_WORDS_OF_A_PLAN
    if is_a_plan := len(_stems(game, text)) >= fewest and bool(_own(game, scene)):
        game.step.answer(*_aims(game, scene, text))
    return is_a_plan


def _aims(game: Game, scene: OpenScene, text: str) -> tuple[Words, list[Choice]]:
    star = game.campaign.survivor(scene.spotlight)
    if not (own := _own(game, scene)):
        raise Refusal("director.no.wait_your_turn", name=star)
    if len(text) > LONGEST_PLAN:
        raise Refusal("director.no.few_words", most=LONGEST_PLAN)
    actor, (extra, words) = _named_first(game, text, own) or own[0], _modifiers(game, text)
    aims = list(enumerate(aims_for(game, game.card(scene), star, actor), 1))
    if not aims:
        return phrase("director.plan.no_dice", name=actor), flow.view(game, scene)[1]
    said, fleeing = _stems(game, words), _stems(game, game.step.wording("director.hear.away"))

    def likeness(option: Option) -> int:
        return len(
            said & (fleeing if option.key == AWAY else _stems(game, _label(game, scene, option)))
        )

    choices: dict[str, Choice] = {}
    for number, aim in sorted(aims, key=lambda each: -likeness(each[1])):
        if better := with_extra(game, aim, extra):
            label = phrase(
                "director.plan.aim", aim=aims_of(game, better) or phrase("director.aim.through")
            )
            line = f"/take {scene.number} plan {number} {actor.id} {typed(extra)}".strip() + ":"
            terms = terms_of(game, better, with_aims=False)
            choice = Choice(
                label, line, game.step.player, topic=TOPIC, arguments=words, terms=terms
            )
            choices.setdefault(repr(label), choice)
    if not choices:
        raise Refusal("director.no.cannot_add", has=game.campaign.supplies)
    return phrase("director.plan.heading", name=actor), list(choices.values())


def _take_what_it_repeats(game: Game, scene: OpenScene, text: str) -> bool:
    options = options_of(game, scene)
    found = _repeated(game, text, [_label(game, scene, each) for each in options])
    if found is None or not game.step.owns(actor := game.campaign.survivor(options[found].actor)):
        return False
    if _named_first(game, text, _own(game, scene)) not in (None, actor):
        return False
    act(game, scene, str(found + 1))
    return True


def _repeated(game: Game, text: str, labels: Sequence[str], *, loosely: bool = False) -> int | None:
    """The one label that has just the sentence's words. `loosely`, one word of its own will do."""
    names = _stems(game, " ".join(each.name for each in game.campaign.survivors))
    said, known = _stems(game, text) - names, [_stems(game, each) - names for each in labels]
    denials = _stems(game, game.step.wording("director.hear.not"))
    found = [
        number
        for number, words in enumerate(known)
        if words and not (said - words) & denials
        if (words <= said and len(said - words) <= _MOST_OTHER_WORDS) or (loosely and said & words)
    ]
    exact = [number for number in found if known[number] <= said]
    return (exact or found)[0] if len(exact or found) == 1 else None


def _put_to_the_die(game: Game, scene: OpenScene, text: str) -> None:
    """The answer colours the scene, and changes none of its terms."""
    step = game.step
    if set(step.vocabulary.stems(text)[:2]) & set(
        step.vocabulary.stems(step.wording("director.hear.open"))
    ):
        words, choices = flow.view(game, scene)
        step.answer(lines(small_print(phrase("director.oracle.open")), words), choices)
        return
    [face] = step.roll(1)
    answer = phrase(f"director.oracle.{('no_and', 'no_but', 'yes_but', 'yes_and')[face // 2]}")
    question = " ".join(text.split())[:LONGEST_PLAN]
    step.announce(
        phrase("director.oracle.asked", question=question, face=face, answer=answer), to=TABLE
    )


def _own(game: Game, scene: OpenScene) -> list[Survivor]:
    """The sender's survivors who could act in this scene, the likeliest first."""
    campaign, star = game.campaign, game.campaign.survivor(scene.spotlight)
    rollers = [campaign.survivor(each.actor) for each in options_of(game, scene) if each.is_risk]
    helpers = helpers_of(game, star) if star.alive and not game.story.finale else []
    first = [star] if star in rollers else rollers
    return [each for each in (*first, star, *helpers) if game.step.owns(each)]


def _named_first(game: Game, text: str, among: Sequence[Survivor]) -> Survivor | None:
    return actor if (actor := named_actor(game.step, text)) in among else None


def _modifiers(game: Game, text: str) -> tuple[Extra, str]:
    """The gear, supplies and truths that a plan starts with, and its words."""
    reader = Reader(text)
    for length in range(min(len(reader.words), 8), 0, -1):
        rest = text[reader.peek(length).start :]
        with suppress(Refusal):
            start = Reader(text[: len(text) - len(rest)])
            if not any(":" in word.gap for word in start.words):
                extra = extra_in(game, start, with_gear=True)
                if not start or start.peek().key == "plain":
                    return extra, rest.strip()
    return (), text.strip()


def _label(game: Game, scene: OpenScene, option: Option) -> str:
    is_ours = option.key in (SHELTER, HIDE, HUNT)
    key = f"director.label.{option.key}" if is_ours else game.card(scene).key(f"{option.key}.do")
    return game.step.wording(key)


def _template(game: Game, label: Words) -> str:
    return game.step.wording(getattr(label, "key", ""))


def _is_a_look(game: Game, text: str) -> bool:
    said, ways = _stems(game, text), game.step.wording("director.hear.look").split(",")
    return bool(said) and said in [_stems(game, way) for way in ways]


def _stems(game: Game, text: str) -> set[str]:
    """Of the words that carry meaning."""
    stems = game.step.vocabulary.stems
    plain = " ".join(word for word in text[: 2 * LONGEST_PLAN].split() if "{" not in word)
    return set(stems(plain)) - set(stems(game.step.wording("director.hear.small")))
