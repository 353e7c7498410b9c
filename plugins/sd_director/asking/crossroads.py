"""Every player chooses at once and in private. Nothing shows a choice until all are told."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from statistics import multimode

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
from sd_director.scenes.showing import described, scene_text
from sd_director.terms.clauses import Chose
from sd_director.terms.here import Here

_FINALE = 4
"""Stands for it among the acts."""
_ENOUGH_VOTERS = 4
"""So many can be split in every way that a result can ask for."""


def due(game: Game) -> ListedCard | None:
    """The crossroads of this act, unless it has had one."""
    act = _act(game)
    if act in game.story.crossed or not game.progress:
        return None

    def is_for_now(card: ListedCard) -> bool:
        body = _body(card)
        has_people = not body.pick or len(game.campaign.present()) > 1
        return (body.act or _FINALE) == act and has_people

    draw = Draw(game, None)
    return draw.the_storys_first(draw.fitting("crossroads", wanted=is_for_now))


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
    found, sees_results = [], len(box.voters(game)) == 1 and not _body(card).blind
    for key in card.body.approaches():
        parts = [key, _result(game, scene, [key])] if sees_results else [key]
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
    close(game, scene)
    game.story.crossed.append(_act(game))
    game.story.lull = False
    # All is worked out before anything is applied, so nobody's terms depend on another's choice.
    name, each_own = _result(game, scene, picks), []
    for ballot in offered:
        if players := [player for player, key in votes if key == ballot.key]:
            each_own += _tell_who_chose(game, scene, ballot, players, picks)
    cast, concerned = dict(scene.cast), game.campaign.present()
    if _body(card).pick:
        cast["other"] = game.step.draw(multimode(picks))
        concerned = [game.campaign.survivor(int(cast["other"]))]
    elif on := _body(card).results[name.removeprefix("results.")].on:
        concerned = [
            s for p, key in votes if key == f"choose.{on}" for s in box.survivors_of(game, p)
        ]
    now = _now(game, scene, concerned, picks)
    for_all = box.as_it_stands(now, card.parts[name]) if concerned else Rules()
    for theirs, rules in each_own:
        game.bring(theirs, rules.effects, "")
    game.narrate(card.words(f"{name}.text", values_of(game, cast, None)))
    box.bring(now, for_all)
    return True


def _tell_who_chose(
    game: Game, scene: OpenScene, ballot: Ballot, players: Sequence[Player], picks: Sequence[str]
) -> list[tuple[Here, Rules]]:
    """Returns what the choice brings each of these players."""
    card, parties = game.card(scene), [box.survivors_of(game, each) for each in players]
    situations = [_now(game, scene, each, picks) for each in parties]
    terms = [box.as_it_stands(now, card.parts.get(ballot.key, Rules())) for now in situations]
    takers = [survivor for party in parties for survivor in party]
    chose = phrase("director.result.chose", name=listed(takers), approach=ballot.label)
    game.tell(chose)
    for told_as, effects in box.by_kind(terms[0]):
        game.tell_terms(described(effects), told_as)
    if game.step.wording(card.key(f"{ballot.key}.then")):
        game.narrate(card.words(f"{ballot.key}.then", values_of(game, scene.cast, None)))
    for survivor in takers:
        note_deed(game, scene, ballot.key, survivor, mattered=False)
    return list(zip(situations, terms, strict=True))


def _stakes(game: Game, scene: OpenScene) -> Words:
    """What each result would bring, for those who choose without knowing what the others do."""
    card, now = game.card(scene), _now(game, scene, game.campaign.present())
    if _body(card).blind:
        return ""
    sizes = range(1, min(len(box.voters(game)), _ENOUGH_VOTERS) + 1)
    splits = (
        each for n in sizes for each in combinations_with_replacement(card.body.approaches(), n)
    )
    can_come = {_result(game, scene, picks) for picks in splits}
    rows: list[tuple[Words, Words]] = []
    for key, result in _body(card).results.items():
        if (name := f"results.{key}") in can_come:
            rules = card.parts[name]
            case = listed(e.describe() for e in rules.condition.clauses if isinstance(e, Chose))
            terms = box.in_words(box.as_it_stands(now, rules))
            if terms and result.on:
                choice = card.words(f"choose.{result.on}.do", values_of(game, scene.cast, None))
                terms = phrase("director.crossroads.on", choice=choice, terms=terms)
            rows.append((case, terms))
    # The last rows say nothing if they bring what "otherwise" does, or nothing at all.
    while len(rows) > 1 and not rows[-1][0] and rows[-2][1] == rows[-1][1]:
        del rows[-2]
    while rows and not rows[-1][1]:
        del rows[-1]
    other = phrase("director.crossroads.else" if rows[1:] else "director.crossroads.anyway")
    nothing = phrase("director.add.nothing")
    told = (
        phrase("director.crossroads.result", case=case or other, terms=terms or nothing)
        for case, terms in rows
    )
    return small_print(lines(*told))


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
