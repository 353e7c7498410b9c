"""Reads what follows `/take SCENE`, and acts on it. The scene is the spotlight's: others offer.

`N [MODIFIERS]` is an approach, `plan N SURVIVOR [MODIFIERS]: words` the aim of a plan, and
`yes SURVIVOR` accepts an offer.
"""

from sd_core.api import TABLE, Choice, Reader, Refusal, Words, mention, phrase, who_acts
from sd_director.asking import questions
from sd_director.game.game import TOPIC, Game
from sd_director.game.spotlight import helpers_of
from sd_director.game.state import OpenScene
from sd_director.scenes.options import Extra, Option, aims_for, with_extra
from sd_director.scenes.outcomes import take
from sd_director.scenes.showing import approach_text, options_of, terms_of
from sd_director.telling import flow

LONGEST_PLAN = 300


def act(game: Game, scene: OpenScene, text: str) -> None:
    reader, step = Reader(text), game.step
    asked, word = flow.ASKING.get(scene.asks), reader.peek().key
    if not flow.is_as_shown(game, scene):
        # Something has changed outside any step: the decks, the bot, or who is forgotten.
        flow.lead(game, afresh=False)
    elif scene.asks == "questions" and word == "say":
        reader.take()
        is_covered = any("spoiler" in span.styles for span in step.as_typed(reader.prose()))
        questions.say(game, scene, reader.prose(), is_covered=is_covered)
    elif asked:
        ballots = asked.ballots(game, scene)
        asked.take(game, scene, ballots[_index(game, scene, reader, len(ballots))])
    elif word == "yes":
        _accept(game, scene, reader)
    else:
        line, _, words = text.partition(":")
        option, words = _option(game, scene, line), " ".join(words.split())[:LONGEST_PLAN]
        actor = game.campaign.survivor(option.actor)
        if not step.owns(actor):
            raise Refusal("director.no.not_yours", player=game.campaign.owner(actor))
        plan = (words or phrase("director.plan.wordless")) if word == "plan" else ""
        if step.owns(game.campaign.survivor(scene.spotlight)):
            take(game, scene, option, plan)
        else:
            _offer(game, scene, option, line, plan)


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


def _option(game: Game, scene: OpenScene, line: str) -> Option:
    reader, campaign = Reader(line), game.campaign
    if is_plan := reader.peek().key == "plan":
        reader.take()
        star, named = campaign.survivor(scene.spotlight), reader.peek(1).key
        actor = next((e for e in (star, *helpers_of(game, star)) if str(e.id) == named), None)
        options = aims_for(game, game.card(scene), star, actor) if actor else []
    else:
        options = options_of(game, scene)
    option = options[_index(game, scene, reader, len(options))]
    reader.at += is_plan
    if not (extra := extra_in(game, reader, with_gear=is_plan)):
        return option
    if not option.is_risk:
        raise Refusal("director.no.nothing_to_add")
    if not (better := with_extra(game, option, extra)):
        raise Refusal("director.no.cannot_add", has=campaign.supplies)
    return better


def _index(game: Game, scene: OpenScene, reader: Reader, count: int) -> int:
    if not 1 <= (number := number_in(reader)) <= count:
        raise Refusal("director.no.such_approach").offering(*flow.view(game, scene)[1])
    return number - 1


def _offer(game: Game, scene: OpenScene, option: Option, line: str, plan: Words) -> None:
    game.ledger.offers[option.actor] = line
    name, owner = (
        game.named(option.actor),
        game.campaign.owner(game.campaign.survivor(scene.spotlight)),
    )
    offer = phrase(
        "director.offer.made", name=name, approach=plan or approach_text(game, scene, option)
    )
    if plan:
        # The history keeps these words as their writer's, so that they can be struck.
        game.tell(offer)
    else:
        game.step.answer(offer, to=TABLE)
    label, terms = phrase("director.offer.accept", name=name), terms_of(game, option)
    accept = Choice(
        label, f"/take {scene.number} yes {option.actor}", owner, topic=TOPIC, terms=terms
    )
    call = who_acts(phrase("director.offer.call", player=mention(owner)))
    game.step.answer(call, [accept], to=TABLE)


def _accept(game: Game, scene: OpenScene, reader: Reader) -> None:
    reader.take()
    star = game.campaign.survivor(scene.spotlight)
    if not game.step.owns(star):
        raise Refusal("director.no.not_yours", player=game.campaign.owner(star))
    if not (line := game.ledger.offers.get(number_in(reader))):
        raise Refusal("director.no.such_approach").offering(*flow.view(game, scene)[1])
    is_plan = Reader(line).peek().key == "plan"
    take(
        game, scene, _option(game, scene, line), phrase("director.plan.wordless") if is_plan else ""
    )
