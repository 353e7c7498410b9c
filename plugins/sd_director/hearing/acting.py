"""Reads what follows `/take SCENE`, and acts on it. The scene is the spotlight's: others offer.

`N [MODIFIERS]` is an approach, `plan N SURVIVOR [MODIFIERS]: words` the aim of a plan, and
`yes SURVIVOR` accepts an offer.
"""

from collections.abc import Sequence
from typing import TypeVar

from sd_core.api import TABLE, Choice, Reader, Refusal, Words, mention, phrase, who_acts
from sd_director.asking import questions
from sd_director.game.game import TOPIC, Game
from sd_director.game.spotlight import helpers_of
from sd_director.game.state import OpenScene
from sd_director.scenes.option import SHELTER, Extra, Option, with_extra
from sd_director.scenes.options import aims_for
from sd_director.scenes.outcomes import keep, seek_shelter, take
from sd_director.scenes.showing import approach_text, terms_of
from sd_director.telling import flow, stage

LONGEST_PLAN = 300

T = TypeVar("T")


def act(game: Game, scene: OpenScene, text: str) -> None:
    reader, step = Reader(text), game.step
    if (options := stage.as_shown(game, scene)) is None:
        # Something has changed outside any step: the decks, the bot, or who is forgotten.
        flow.lead(game, afresh=False)
    elif scene.asks == "questions" and reader.peek().key == "say":
        reader.take()
        is_covered = any("spoiler" in span.styles for span in step.as_typed(reader.prose()))
        questions.say(game, scene, reader.prose(), is_covered=is_covered)
    elif asked := stage.ASKING.get(scene.asks):
        asked.take(game, scene, _numbered(game, scene, reader, asked.ballots(game, scene)))
    elif reader.take().key == "yes":
        _accept(game, scene, options, number_in(reader))
    else:
        line, _, words = text.partition(":")
        option, plan = _read(game, scene, options, line, words)
        if (owner := game.player_of(option.actor)) is not step.player:
            raise Refusal("director.no.not_yours", player=owner)
        if option.key == SHELTER:
            seek_shelter(game, scene, option)
            stage.put(game, scene)
        elif step.owns(game.star(scene)):
            take(game, scene, option, plan)
        else:
            game.ledger.offers[option.actor] = line
            _offer(game, scene, option, plan)


def number_in(reader: Reader) -> int:
    word = reader.take().key
    return int(word) if word.isdecimal() and len(word) < 9 else 0


def extra_in(game: Game, reader: Reader, *, with_gear: bool = False) -> Extra:
    """Reads `supplies 2 truth 1`, or `2 supplies`."""
    extra, rules = [], game.step.rules
    while reader and reader.peek().key != "plain":
        number = number_in(reader) if reader.peek().key.isdecimal() else 0
        word = game.step.vocabulary.take("modifier", reader)
        if with_gear and word in rules.gear:
            extra.append((rules.gear[word].word, 0))
            continue
        modifier, number = rules.modifiers.get(word), number or number_in(reader)
        if not (modifier and modifier.word in ("supplies", "truth") and number):
            raise Refusal("director.no.only_supplies")
        extra.append((modifier.word, number))
    return tuple(dict.fromkeys(extra))


def _read(
    game: Game, scene: OpenScene, options: Sequence[Option], line: str, words: str = ""
) -> tuple[Option, Words]:
    """The option that a line names, with what it adds, and for a plan its words."""
    reader = Reader(line)
    plan: Words = ""
    if reader.peek().key == "plan":
        reader.take()
        star, named = game.star(scene), reader.peek(1).key
        actor = next((e for e in (star, *helpers_of(game, star)) if str(e.id) == named), None)
        options = aims_for(game, game.card(scene), star, actor) if actor else []
        plan = " ".join(words.split())[:LONGEST_PLAN] or phrase("director.plan.wordless")
    option = _numbered(game, scene, reader, options)
    if plan:
        reader.take()
    if not (extra := extra_in(game, reader, with_gear=bool(plan))):
        return option, plan
    if not option.is_risk:
        raise Refusal("director.no.nothing_to_add")
    if not (better := with_extra(game, option, extra)):
        raise Refusal("director.no.cannot_add", has=game.campaign.supplies)
    return better, plan


def _numbered(game: Game, scene: OpenScene, reader: Reader, among: Sequence[T]) -> T:
    if not 1 <= (number := number_in(reader)) <= len(among):
        raise Refusal("director.no.such_approach").offering(*stage.view(game, scene)[1])
    return among[number - 1]


def _offer(game: Game, scene: OpenScene, option: Option, plan: Words) -> None:
    name, owner = game.named(option.actor), game.player_of(scene.spotlight)
    approach = plan or approach_text(game, scene, option)
    offer = phrase("director.offer.made", name=name, approach=approach)
    if plan:
        # The history keeps these words as their writer's, so that they can be struck.
        keep(game, scene)
        game.tell(offer)
    else:
        game.step.answer(offer, to=TABLE)
    label, line = (
        phrase("director.offer.accept", name=name),
        f"/take {scene.number} yes {option.actor}",
    )
    accept = Choice(label, line, owner, topic=TOPIC, terms=terms_of(game, option))
    call = who_acts(phrase("director.offer.call", player=mention(owner)))
    game.step.answer(call, [accept], to=TABLE)


def _accept(game: Game, scene: OpenScene, options: Sequence[Option], companion: int) -> None:
    if (owner := game.player_of(scene.spotlight)) is not game.step.player:
        raise Refusal("director.no.not_yours", player=owner)
    if not (line := game.ledger.offers.get(companion)):
        raise Refusal("director.no.such_approach").offering(*stage.view(game, scene)[1])
    take(game, scene, *_read(game, scene, options, line))
