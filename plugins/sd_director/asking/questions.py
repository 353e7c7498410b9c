"""In a quiet moment one survivor is asked one short question. Later scenes use the answer."""

from sd_core.api import (
    Choice,
    Refusal,
    Survivor,
    Use,
    Words,
    lines,
    mention,
    phrase,
    story,
    who_acts,
)
from sd_director.asking.ballots import Ballot, choices_of, voters
from sd_director.deck.form import Question
from sd_director.deck.listed import ListedCard
from sd_director.game.drawing import Draw
from sd_director.game.game import TOPIC, Game
from sd_director.game.spotlight import in_line
from sd_director.game.state import Answer, OpenScene
from sd_director.scenes.outcomes import close
from sd_director.scenes.showing import scene_text

_FEWEST, _MOST = 4, 5
"""Questions in a game. A group gets one for each player."""
_LATEST = 0.75
"""After this much of the game, an answer would have no time to come back."""
_LONGEST = 100


def due(game: Game) -> tuple[ListedCard, Survivor] | None:
    """A question for someone who has been asked least, if the game has room for one."""
    story = game.story
    if story.next or story.teller or any(e.scene == story.played for e in story.answers.values()):
        return None
    asked = [each.survivor for each in story.answers.values()]
    askable = [each for each in in_line(game) if each.alive and not game.is_cut_off(each)]
    enough = min(max(_FEWEST, len(voters(game))), _MOST)
    if not askable or len(asked) >= enough or game.progress > _LATEST:
        return None
    star = min(reversed(askable), key=lambda each: asked.count(each.id))
    draw = Draw(game, star)
    card = draw.the_storys_first(draw.fitting("questions"))
    return (card, star) if card else None


def ballots(game: Game, scene: OpenScene) -> list[Ballot]:
    card = game.card(scene)
    assert isinstance(card.body, Question)
    answers = (Ballot(key, card.words(f"answers.{key}")) for key in card.body.answers)
    return [*answers, Ballot("", phrase("director.question.nothing"))]


def view(game: Game, scene: OpenScene) -> tuple[Words, list[Choice]]:
    owner, text = game.player_of(scene.spotlight), scene_text(game, scene)
    turn = who_acts(phrase("director.scene.turn", player=mention(owner)))
    label, line = phrase("director.question.own"), f"/take {scene.number} say"
    own = Choice(label, line, owner, Use.EACH, text, topic=TOPIC)
    *answers, nothing = choices_of(game, scene, ballots(game, scene), owner)
    return lines(story(text), "" if game.campaign.solo else turn), [*answers, own, nothing]


def take(game: Game, scene: OpenScene, ballot: Ballot) -> None:
    _require_their_own(game, scene)
    _answer(game, scene, Answer(scene.spotlight, game.story.played, ballot.key), ballot.label)


def say(game: Game, scene: OpenScene, text: str, *, is_covered: bool) -> None:
    """Words that their writer covered with a spoiler do not come back."""
    _require_their_own(game, scene)
    if not 0 < len(words := " ".join(text.split())) <= _LONGEST:
        raise Refusal("director.no.few_words", most=_LONGEST)
    answer = Answer(scene.spotlight, game.story.played, words="" if is_covered else words)
    _answer(game, scene, answer, words)


def settle(game: Game, scene: OpenScene, *, time_is_up: bool = False) -> bool:
    if time_is_up:
        _answer(game, scene, Answer(scene.spotlight, game.story.played), "")
    return time_is_up


def _require_their_own(game: Game, scene: OpenScene) -> None:
    if game.step.player is not (owner := game.player_of(scene.spotlight)):
        raise Refusal("director.no.not_yours", player=owner)


def _answer(game: Game, scene: OpenScene, answer: Answer, words: Words) -> None:
    silences, name = game.story.silences, game.named(scene.spotlight)
    close(game, scene)
    game.story.answers[scene.card] = answer
    if words and (answer.key or isinstance(words, str)):
        game.tell(phrase("director.question.answered", name=name, answer=words))
    else:
        game.story.silences = 0 if words else silences
        game.tell(phrase("director.question.silent", name=name))
