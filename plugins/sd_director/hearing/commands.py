"""The director's commands. Each is what one of its buttons stands for."""

from collections.abc import Callable
from functools import partial

from sd_core.api import (
    Ask,
    Choice,
    Command,
    Phase,
    Reader,
    Refusal,
    Step,
    When,
    Who,
    as_word,
    command,
    listed,
    phrase,
    term,
)
from sd_director import ideas
from sd_director.asking import crossroads
from sd_director.deck.form import Party
from sd_director.deck.listed import Listed
from sd_director.deck.shelf import Shelf
from sd_director.game.game import Game
from sd_director.game.state import OpenScene
from sd_director.hearing.acting import act, extra_in, number_in
from sd_director.scenes.option import LEND
from sd_director.scenes.outcomes import lend_a_die
from sd_director.scenes.showing import show_better_odds
from sd_director.telling import ending, flow, stage, start

PARTIES = "director.parties"


def commands(shelf: Shelf) -> list[Command]:
    return [
        command("take", "SCENE N [MODIFIERS]", when=When.SESSION, acts=False, examples=["/take"])(
            partial(_run, _take, shelf)
        ),
        command("scene", "[SCENE MODIFIERS]", when=When.SESSION)(partial(_run, _scene, shelf)),
        command("party", "[NAME]", who=Who.ANYONE)(partial(_run, _party, shelf)),
    ]


def scenario_command(shelf: Shelf) -> Command:
    """Both `director` and `ideas` bring it."""
    return command("scenario", "[NAME]")(partial(_run, _scenario, shelf))


def _run(run: Callable[[Game, str], None], shelf: Shelf, step: Step, text: str) -> None:
    run(Game(step, shelf), text)


def _take(game: Game, text: str) -> None:
    reader = Reader(text)
    if not reader or _has_lost_its_scene(game):
        _show(game)
    else:
        act(game, _numbered(game, reader), reader.rest())


def _scene(game: Game, text: str) -> None:
    reader, scene = Reader(text), game.scene
    if reader.peek().key == "end":
        if game.story.question != "end":
            raise Refusal("director.no.passed")
        ending.end(game)
        return
    if reader.peek().key.isdecimal():
        scene = _numbered(game, reader)
    if scene and reader.peek().key == LEND:
        lend_a_die(game, scene)
    elif scene and scene.asks == "crossroads" and (reader or game.step.private):
        game.step.answer(*crossroads.private_view(game, scene, game.step.player))
    elif scene and not scene.asks and Reader(text):
        show_better_odds(game, scene, extra_in(game, reader))
    else:
        _show(game)


def _scenario(game: Game, text: str) -> None:
    step, is_directed = game.step, game.is_on("director")
    if not (is_directed or step.is_zm):
        raise Refusal("ideas.only_diary")
    if is_directed and not game.campaign.in_session:
        raise Refusal("when.no_session")
    if is_directed and game.story.question != "scenario":
        raise Refusal("director.no.scenario_chosen")
    for name, title in start.titles(game).items():
        if not _is_called(text, name, title):
            continue
        if not is_directed:
            ideas.draw_from(game, name)
            return
        if game.campaign.phase is Phase.PAUSED:
            step.perform("resume")
        start.begin(game, name)
        return
    words, choices = start.which_story(game)
    if text:
        raise Refusal("director.no.such_scenario", typed=text[:40]).offering(*choices)
    raise Ask(words, choices)


def _party(game: Game, text: str) -> None:
    if not game.campaign.solo:
        raise Refusal("director.no.party_is_solo")
    if game.campaign.survivors:
        raise Refusal("director.no.party_made")
    for party in _parties(game):
        names = party.name, game.step.wording(party.key("title"))
        if _is_called(text, *names):
            for name, kind in party.body.members.items():
                called = game.step.wording(party.key(f"members.{name}"))
                game.step.run("join", f"{kind} {called}")
            game.step.withdraw(PARTIES)
            game.step.perform("begin")
            return
    raise Ask(phrase("director.start.which_party"), party_choices(game))


def _is_called(text: str, *names: str) -> bool:
    typed, *known = (as_word(each).replace("-", " ") for each in (text, *names))
    return typed in known


def party_choices(game: Game) -> list[Choice]:
    return [
        Choice(
            phrase(
                "director.start.party",
                title=party.words("title", {}),
                types=listed(term("type", kind) for kind in party.body.members.values()),
            ),
            f"/party {party.name}",
            topic=PARTIES,
        )
        for party in _parties(game)
        if all(kind in game.step.rules.types for kind in party.body.members.values())
    ]


def _parties(game: Game) -> list[Listed[Party]]:
    return [party for deck in game.shelf.for_story() for party in deck.parties]


def _show(game: Game) -> None:
    if _has_lost_its_scene(game) or (game.scene and stage.as_shown(game, game.scene) is None):
        flow.lead(game, afresh=True)
    elif scene := game.scene:
        game.step.answer(*stage.view(game, scene))
    elif game.story.question:
        game.step.answer(*flow.question_of(game))
    else:
        resume = Choice(phrase("session.resume"), "/resume")
        game.step.answer(phrase("director.scene.none"), [resume])


def _has_lost_its_scene(game: Game) -> bool:
    """Its card is no longer in the decks."""
    return game.campaign.phase is Phase.PLAYING and not (game.scene or game.story.question)


def _numbered(game: Game, reader: Reader) -> OpenScene:
    if not (scene := game.scene) or number_in(reader) != scene.number:
        raise Refusal("director.no.passed")
    return scene
