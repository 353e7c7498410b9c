"""The rule `ideas`: the decks, for a ZM who is a person. An idea alone changes nothing."""

from collections.abc import Iterator, Sequence
from typing import Any

from sd_core.api import (
    MAIN_GROUP,
    Choice,
    Command,
    Phase,
    Refusal,
    Step,
    Survivor,
    Use,
    Words,
    command,
    hookimpl,
    lines,
    phrase,
    privately,
)
from sd_director.deck.listed import Listed
from sd_director.deck.shelf import Shelf
from sd_director.game.barring import barred_tags, tag_choices
from sd_director.game.drawing import Draw
from sd_director.game.game import Game
from sd_director.game.memory import values_of
from sd_director.game.state import SOURCE
from sd_director.scenes.showing import page_length
from sd_director.telling.start import introduction

KINDS = ("scene", "twist", "stranger", "diary")
_AT_A_TIME = 3


class Ideas:
    """The command `/idea`, and its place in the panel."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    @property
    def command(self) -> Command:
        usage = f"[{'|'.join(KINDS)}]"
        return command("idea", usage, aliases=["ideas"], examples=["/idea", "/idea twist"])(
            self.run
        )

    def run(self, step: Step, text: str) -> None:
        game, kind = Game(step, self._shelf), _kind(step, text)
        if not step.is_zm:
            if text and kind != "diary":
                raise Refusal("ideas.only_diary")
            _prompt_a_player(game)
            return
        if kind == "twist" and not game.campaign.clock:
            raise Refusal("clock.no_rank")
        rows, choices = [], []
        for number, words in enumerate(_draw(game, kind, _AT_A_TIME), 1):
            rows.append(phrase("ideas.row", number=number, idea=words))
            line = "/twist" if kind == "twist" else "/narrate"
            label = phrase(f"ideas.use.{kind}", number=number)
            choices.append(Choice(label, line, step.player, arguments=words))
        choices.append(Choice(phrase("ideas.more"), f"/idea {kind}", step.player))
        choices += [
            Choice(phrase(f"ideas.kind.{other}"), f"/idea {other}", step.player, routine=True)
            for other in KINDS
            if not text and other != kind
        ]
        _hand_over(step, lines(*rows) or phrase("ideas.none"), choices)

    @hookimpl
    def line_choices(self, step: Step) -> list[Choice] | None:
        return tag_choices(Game(step, self._shelf)) if step.campaign.has_zm else None

    @hookimpl
    def panel(self, step: Step) -> Iterator[Choice]:
        if step.player and step.campaign.phase is not Phase.OVER:
            label = phrase("ideas.panel" if step.is_zm else "ideas.panel_diary")
            yield Choice(label, "/idea" if step.is_zm else "/idea diary", step.player, Use.EACH)


def draw_from(game: Game, scenario: str) -> None:
    """The story is the ZM's material, so the table hears only what they choose to tell."""
    step = game.step
    step.slot(SOURCE).scenario = scenario
    intro = phrase(f"deck.{scenario}.scenario.intro")
    choices = [
        Choice(phrase("ideas.use.opening"), "/narrate", step.player, Use.EACH, arguments=intro),
        Choice(phrase("ideas.kind.scene"), "/idea scene", step.player, Use.EACH),
    ]
    _hand_over(step, introduction(scenario), choices)


def _hand_over(step: Step, words: Words, choices: Sequence[Choice]) -> None:
    step.answer(words, choices, to=None if step.private else privately())
    if not step.private:
        step.answer(phrase("ideas.sent"))


def _kind(step: Step, text: str) -> str:
    for kind in KINDS:
        if not text or step.vocabulary.means(text, kind):
            return kind
    choices = [Choice(phrase(f"ideas.kind.{kind}"), f"/idea {kind}") for kind in KINDS]
    raise Refusal("ideas.unknown", typed=text[:40]).offering(*choices)


def _prompt_a_player(game: Game) -> None:
    step = game.step
    prompt = next(_draw(game, "diary", 1, step.active()), phrase("director.scene.any_page"))
    write = Choice(
        phrase("director.scene.write"), "/diary", step.player, asks=lines(prompt, page_length(game))
    )
    step.answer(prompt, [write, Choice(phrase("ideas.another"), "/idea diary", step.player)])


def _draw(game: Game, kind: str, count: int, star: Survivor | None = None) -> Iterator[Words]:
    present = game.campaign.present()
    star = star or (game.step.draw(present) if present else None)
    scenario, draw = game.step.slot(SOURCE).scenario, Draw(game, star, fresh=False)
    fitting = [each for each in _cards(game, kind, star) if draw.cast_for(each) is not None]
    for _ in range(min(count, len(fitting))):
        first = [each for each in fitting if each.deck == scenario] or fitting
        idea = game.step.draw(first, [len(each.values - {"name"}) * 2 + 1 for each in first])
        fitting.remove(idea)
        used = draw.cast_for(idea) or {}
        values = {"name": phrase("ideas.someone"), **values_of(game, used, star)}
        yield idea.words("" if kind == "diary" else "text", values)


def _cards(game: Game, kind: str, star: Survivor | None) -> Sequence[Listed[Any]]:
    campaign, decks = game.campaign, game.shelf.for_story(game.step.slot(SOURCE).scenario)
    if kind == "diary":
        return [prompt for deck in decks for prompt in deck.prompts]
    inside = bool(star and campaign.is_inside(star))
    if kind == "scene":
        moments = ["quiet", "outside"] if inside or not campaign.clock else ["outside"]
        if campaign.attack or (star and game.is_cut_off(star) and campaign.present(MAIN_GROUP)):
            moments = ["attack" if campaign.attack else "cut_off"]
    else:
        moments = ["complications" if kind == "twist" else "strangers"]
    barred = barred_tags(game)
    return [
        card
        for moment in moments
        for deck in decks
        for card in deck.piles.get(moment, ())
        if barred.isdisjoint(card.body.tags)
        if kind != "twist" or inside == ("sanctuary" in card.values)
    ]
