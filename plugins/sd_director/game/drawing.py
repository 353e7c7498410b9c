"""Draws among the cards that fit this survivor, place and game. Unseen ones come first."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from sd_core.api import Survivor, Words, phrase
from sd_director.deck.form import ANYWHERE, Card
from sd_director.deck.listed import Listed, ListedCard
from sd_director.deck.texts import TRACES, VALUES
from sd_director.game.barring import barred_tags
from sd_director.game.game import Game
from sd_director.game.memory import STRANGERS, Cast, fill, memories, recall, values_of
from sd_director.game.state import OpenScene
from sd_director.terms.clauses import StateIs, earned

_OWN_SHARE, _OWN_SHARE_WITH_NO_ROUTE = 0.72, 0.2
"""While fewer of the scenes are the story's, its own come first. A place's always do."""
_UNLOCKED_SHARE = 0.28
"""While fewer of the scenes have followed from a choice, such a card comes even if it was seen."""
_MOST_LINES = 2
_SCENES_BEFORE_AN_ECHO = 3

Wanted = Callable[[ListedCard], object]
L = TypeVar("L", bound=Listed[Any])


def is_unlocked(card: ListedCard) -> bool:
    """Whether only an earlier choice can have brought it about."""
    return bool(card.values & STRANGERS) or any(earned(card.rules.condition.clauses))


def least_seen(game: Game, parts: Sequence[L]) -> list[L]:
    """In the earlier games of this room or player."""
    seen = game.past.seen
    fewest = min((seen.get(each.id, 0) for each in parts), default=0)
    return [each for each in parts if seen.get(each.id, 0) == fewest]


def note_seen(game: Game, part: Listed[Any]) -> None:
    game.past.seen[part.id] = game.past.seen.get(part.id, 0) + 1


class Draw:
    """With no survivor, it draws for the whole party."""

    def __init__(self, game: Game, star: Survivor | None, *, fresh: bool = True) -> None:
        self._game, self._star = game, star
        self._gone = {*game.story.seen, *game.ledger.thrown}
        self._barred, self._place = barred_tags(game), game.place
        self._now = game.here(*([star] if star else game.campaign.present()))
        self._day = 1 + round(6 * game.progress, 6)
        self.known = memories(game, star, fresh=fresh)

    def cast_for(self, part: Listed[Any]) -> Cast | None:
        """None if the game lacks one of its values, or its condition does not hold."""
        cast = fill(part, self.known)
        return cast if cast is not None and part.rules.condition.holds(self._now) else None

    def fits(self, card: ListedCard) -> bool:
        body = card.body
        is_allowed = body.day <= self._day and self._barred.isdisjoint(body.tags)
        return is_allowed and self._is_the_place_for(body) and self.cast_for(card) is not None

    def fitting(self, *kinds: str, wanted: Wanted | None = None) -> list[ListedCard]:
        cards = filter(wanted, self._game.pile(*kinds))
        return [card for card in cards if card.id not in self._gone and self.fits(card)]

    def one(self, *kinds: str, wanted: Wanted | None = None) -> ListedCard | None:
        return self.among(self.fitting(*kinds, wanted=wanted))

    def among(self, fitting: Iterable[ListedCard]) -> ListedCard | None:
        game, cards = self._game, list(fitting)
        if not cards:
            return None
        kind, owes = cards[0].kind, self._owes_the_story()
        is_behind = game.story.unlocked < _UNLOCKED_SHARE * game.story.played
        cards = _rather(cards, self._lets_its_people_rest)
        cards = (
            [card for card in cards if self._is_own(card) and card.body.urgent]
            or [card for card in cards if is_behind and kind != "crossroads" and is_unlocked(card)]
            or _rather(cards, lambda card: owes and self._is_own(card))
        )
        # The story's own are saved for later games, but for attacks, which depend on the setting.
        wants_own = owes or kind == "attack"
        cards = _rather(least_seen(game, cards), lambda card: self._is_own(card) == wants_own)
        return game.step.draw(cards, [self._weight(card) for card in cards])

    def the_storys_first(self, cards: Sequence[ListedCard]) -> ListedCard | None:
        return self.among(_rather(cards, self._is_own))

    def prompt(self) -> Words:
        """One for a diary page."""
        game, story = self._game, self._game.story
        unseen = (e for deck in game.decks for e in deck.prompts if e.id not in story.seen)
        if not (prompts := [each for each in unseen if self.cast_for(each) is not None]):
            return phrase("director.scene.any_page")
        story.seen.append((prompt := game.step.draw(prompts)).id)
        return prompt.words("", values_of(game, self.cast_for(prompt) or {}, self._star))

    def stage(self, card: ListedCard, spotlight: Survivor) -> OpenScene:
        """The card as a scene, with the lines that this game adds to it."""
        scene = OpenScene(card=card.id, spotlight=spotlight.id, cast=fill(card, self.known) or {})
        for line in card.also:
            # The finale's other lines are told once, with its text.
            is_for_now = card.path != "finale" or is_personal(line)
            cast = self.cast_for(line) if is_for_now and len(scene.also) < _MOST_LINES else None
            if cast is not None:
                scene.also.append(line.id)
                scene.cast |= cast
        if self._star and card.kind not in ("questions", "zombie") and scene.cast.keys() <= VALUES:
            self._add_an_echo(scene)
        recall(self._game, scene.cast)
        return scene

    def _is_own(self, card: ListedCard) -> bool:
        return card.deck == self._game.story.scenario

    def _lets_its_people_rest(self, card: ListedCard) -> bool:
        """Nobody's story moves on in two scenes running."""
        story = self._game.story
        people = (each.person for each in card.rules.condition.clauses if isinstance(each, StateIs))
        return all(story.last_met.get(person) != story.played for person in people)

    def _is_the_place_for(self, card: Card) -> bool:
        if not (place := self._place):
            return not card.at
        is_its_kind = (
            not card.where
            or ANYWHERE in card.where
            or any(e in card.where for e in place.body.kinds)
        )
        return is_its_kind and (not card.at or place.name in card.at)

    def _add_an_echo(self, scene: OpenScene) -> None:
        story = self._game.story
        for question, answer in story.answers.items():
            is_due = story.finale or story.played - answer.scene >= _SCENES_BEFORE_AN_ECHO
            if is_due and question in self.known and not answer.came_back:
                scene.echo, scene.cast[question.rpartition(".")[2]] = question, question
                return

    def _owes_the_story(self) -> bool:
        story = self._game.story
        scenes = [each for each in story.seen if each.split(".")[1] not in ("prompts", "questions")]
        own = sum(each.startswith(f"{story.scenario}.") for each in scenes)
        return own < (_OWN_SHARE if self._place else _OWN_SHARE_WITH_NO_ROUTE) * (len(scenes) + 1)

    def _weight(self, card: ListedCard) -> int:
        weight = 2 if self._star and self._star.type in card.body.roll else 1
        if is_unlocked(card) or card.values & TRACES:
            weight *= 12
        elif card.values & {"dead", "truth", "bitten"} or card.values - VALUES:
            weight *= 6
        elif card.body.at or card.rules.condition.clauses or "other" in card.values:
            weight *= 3
        return weight


def _rather(cards: Sequence[L], is_better: Callable[[L], bool]) -> list[L]:
    return [each for each in cards if is_better(each)] or list(cards)


def is_personal(line: Listed[Any]) -> bool:
    """Whether a line is about one survivor."""
    is_tested_for_each = any(each.each for each in line.rules.condition.clauses)
    return is_tested_for_each or bool(line.values - (VALUES - {"name", "other"}))
