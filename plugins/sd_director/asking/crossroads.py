"""Every player chooses at once and in private. Nothing shows a choice until all are told."""

from collections import Counter
from collections.abc import Sequence

from msgspec import structs

from sd_core.api import (
    Choice,
    Player,
    Survivor,
    Use,
    Words,
    joined,
    lines,
    listed,
    mention,
    phrase,
    privately,
    small_print,
    story,
    who_acts,
)
from sd_director.asking import ballots as box
from sd_director.asking.ballots import Ballot
from sd_director.deck.form import Crossroads
from sd_director.deck.listed import ListedCard, Rules
from sd_director.game.drawing import Draw
from sd_director.game.game import TOPIC, Game
from sd_director.game.memory import values_of
from sd_director.game.state import OpenScene
from sd_director.scenes.outcomes import close, note_deed
from sd_director.scenes.showing import scene_text
from sd_director.terms.clauses import Chose
from sd_director.terms.here import Here

_FINALE = 4
"""Stands for it among the acts."""


def due(game: Game, draw: Draw) -> ListedCard | None:
    """The crossroads of this act, unless it has had one."""
    act = _act(game)
    if act in game.story.crossed or not game.progress:
        return None

    def is_for_now(card: ListedCard) -> bool:
        body = _body(card)
        has_people = not body.pick or len(game.campaign.present()) > 1
        return (body.act or _FINALE) == act and has_people

    cards = list(filter(is_for_now, draw.fitting("crossroads")))
    return draw.among([card for card in cards if card.deck == game.story.scenario] or cards)


def ballots(game: Game, scene: OpenScene) -> list[Ballot]:
    """Someone who chooses for the whole party sees what will come of each choice."""
    card, present = game.card(scene), game.campaign.present()
    now, values = _now(game, scene, present), values_of(game, scene.cast, None)
    if _body(card).pick:
        terms = box.in_words(box.as_it_stands(now, card.parts[_result(game, scene, ["pick"])]))
        return [
            Ballot(str(each.id), card.words("pick", values | {"other": game.named(each.id)}), terms)
            for each in present
        ]
    found = []
    for key in card.body.approaches():
        parts = [key, _result(game, scene, [key])] if len(box.voters(game)) == 1 else [key]
        terms = joined((box.in_words(box.as_it_stands(now, card.parts[p])) for p in parts), ", ")
        found.append(Ballot(key, card.words(f"{key}.do", values), terms))
    return found


def view(game: Game, scene: OpenScene) -> tuple[Words, list[Choice]]:
    """In a room it has no choice but to choose there, for someone who has no private chat."""
    text = story(scene_text(game, scene))
    if len(box.voters(game)) == 1:
        return text, box.choices_of(game, scene, ballots(game, scene), box.voters(game)[0])
    call = phrase("director.crossroads.call", players=listed(map(mention, box.silent(game))))
    openly = Choice(
        phrase("director.crossroads.openly"),
        f"/scene {scene.number} here",
        use=Use.EACH,
        topic=TOPIC,
    )
    return lines(text, _stakes(game, scene), who_acts(call)), [openly]


def private_view(game: Game, scene: OpenScene, player: Player | None) -> tuple[Words, list[Choice]]:
    how = small_print(phrase("director.crossroads.how"))
    words = lines(story(scene_text(game, scene)), _stakes(game, scene), how)
    return words, box.choices_of(game, scene, ballots(game, scene), player)


def ask_in_private(game: Game, scene: OpenScene) -> None:
    for player in box.silent(game) if len(box.voters(game)) > 1 else ():
        game.step.answer(*private_view(game, scene, player), to=privately(player))


def awaited(game: Game, scene: OpenScene) -> list[Player]:
    return box.silent(game)


def take(game: Game, scene: OpenScene, ballot: Ballot) -> None:
    box.vote(game, ballot)
    if not settle(game, scene):
        game.step.answer(phrase("director.crossroads.noted", players=listed(box.silent(game))))


def settle(game: Game, scene: OpenScene, *, time_is_up: bool = False) -> bool:
    """Whoever is silent at the end takes no part."""
    offered = ballots(game, scene)
    if not (votes := box.cast(game, offered)) or (box.silent(game) and not time_is_up):
        return False
    card, picks = game.card(scene), [key for _, key in votes]
    takers = {
        key: [s for p, k in votes if k == key for s in box.survivors_of(game, p)] for key in picks
    }
    name = _result(game, scene, picks)
    result, cast = _body(card).results[name.removeprefix("results.")], dict(scene.cast)
    concerned = takers.get(f"choose.{result.on}", []) if result.on else game.campaign.present()
    own = [(_now(game, scene, box.survivors_of(game, p), picks), key) for p, key in votes]
    terms = [(now, box.as_it_stands(now, card.parts.get(key, Rules()))) for now, key in own]
    close(game, scene)
    game.story.crossed.append(_act(game))
    game.story.lull = False
    for ballot in (each for each in offered if each.key in takers):
        names = listed(takers[ballot.key])
        own_terms = next(
            box.in_words(rules)
            for (_, rules), k in zip(terms, picks, strict=True)
            if k == ballot.key
        )
        game.tell(
            joined([phrase("director.result.chose", name=names, approach=ballot.label), own_terms])
        )
        if game.step.wording(card.key(f"{ballot.key}.then")):
            game.narrate(card.words(f"{ballot.key}.then", values_of(game, cast, None)))
        for survivor in takers[ballot.key]:
            note_deed(game, scene, ballot.key, survivor, mattered=False)
    if _body(card).pick:
        counts = Counter(picks)
        cast["other"] = game.step.draw([k for k in counts if counts[k] == max(counts.values())])
        concerned = [game.campaign.survivor(int(cast["other"]))]
    now = _now(game, scene, concerned, picks)
    for_all = box.as_it_stands(now, card.parts[name]) if concerned else Rules()
    for theirs, rules in terms:
        game.bring(theirs, [*rules.change, *rules.gain, *rules.cost], "")
    game.narrate(card.words(f"{name}.text", values_of(game, cast, None)))
    box.bring(now, for_all)
    return True


def _stakes(game: Game, scene: OpenScene) -> Words:
    """What each result would bring, for those who choose without knowing what the others do."""
    card, now = game.card(scene), _now(game, scene, game.campaign.present())
    rows = []
    for key in () if _body(card).pick else _body(card).results:
        rules = card.parts[f"results.{key}"]
        counts = [each for each in rules.condition.clauses if isinstance(each, Chose)]
        others = tuple(each for each in rules.condition.clauses if each not in counts)
        if structs.replace(rules.condition, clauses=others).holds(now):
            case = listed(each.describe() for each in counts) or phrase("director.crossroads.else")
            terms = box.in_words(box.as_it_stands(now, rules)) or phrase("director.add.nothing")
            rows.append(phrase("director.crossroads.result", case=case, terms=terms))
            if not counts:
                break
    return small_print(lines(*rows)) if rows[1:] else ""


def _result(game: Game, scene: OpenScene, picks: Sequence[str]) -> str:
    """The key of the first whose condition holds."""
    card, now = game.card(scene), _now(game, scene, game.campaign.present(), picks)
    keys = [f"results.{key}" for key in _body(card).results]
    return next(key for key in keys if card.parts[key].condition.holds(now))


def _now(game: Game, scene: OpenScene, whom: Sequence[Survivor], picks: Sequence[str] = ()) -> Here:
    return Here(game.step, whom, game=game, cast=scene.cast, picks=tuple(picks))


def _act(game: Game) -> int:
    return _FINALE if game.story.finale else game.act


def _body(card: ListedCard) -> Crossroads:
    assert isinstance(card.body, Crossroads)
    return card.body
