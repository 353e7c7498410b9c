"""Keeps the game going. After every step there is an open scene, a question, a pause or an end."""

from collections.abc import Sequence
from typing import Protocol
from zlib import crc32

from msgspec import structs

from sd_core.api import (
    MAIN_GROUP,
    TABLE,
    Bitten,
    Choice,
    Died,
    Phase,
    Player,
    Resumed,
    RuleSwitched,
    SessionBegan,
    SettingChanged,
    ShelterSought,
    Survivor,
    Undone,
    Use,
    Words,
    joined,
    lines,
    phrase,
    small_print,
)
from sd_director.asking import crossroads, questions, route
from sd_director.asking.ballots import Ballot, voters
from sd_director.deck.listed import ListedCard
from sd_director.game.barring import barred_tags
from sd_director.game.drawing import Draw, is_unlocked, note_seen
from sd_director.game.game import PATIENCE, PLAIN, TOPIC, Game
from sd_director.game.memory import note_who_knows, values_of
from sd_director.game.spotlight import can_act, had_a_turn, in_line
from sd_director.game.state import OpenScene
from sd_director.scenes import showing
from sd_director.scenes.options import options_for
from sd_director.telling import ending, hopes, pacing

TIMER = "director.patience"
_FRESH_START = (SessionBegan, Resumed, Undone)


class Asking(Protocol):
    """A module of `asking`."""

    def ballots(self, game: Game, scene: OpenScene) -> list[Ballot]: ...

    def view(self, game: Game, scene: OpenScene) -> tuple[Words, list[Choice]]: ...

    def awaited(self, game: Game, scene: OpenScene) -> list[Player]: ...

    def take(self, game: Game, scene: OpenScene, ballot: Ballot) -> None: ...

    def settle(self, game: Game, scene: OpenScene, *, time_is_up: bool = False) -> bool:
        """Closes it if it is decided, and says whether it did."""


ASKING: dict[str, Asking] = {"route": route, "crossroads": crossroads, "questions": questions}


def go_on(game: Game) -> None:
    """Runs at the end of each step that the table heard of."""
    step, story = game.step, game.story
    events = list(step.events)
    for event in events:
        if isinstance(event, ShelterSought):
            story.voting = False
        elif isinstance(event, Undone):
            game.ledger.ballots, game.ledger.offers = {}, {}
        elif isinstance(event, Bitten):
            story.bitten.setdefault(event.survivor, story.played)
    if game.campaign.phase is Phase.PLAYING:
        afresh = any(
            isinstance(each, _FRESH_START) or each == RuleSwitched("director", True)
            for each in events
        )
        lead(game, afresh=afresh)
        if SettingChanged(PATIENCE.key) in events:
            _wait(game)
    _tidy_up(game)


def _tidy_up(game: Game) -> None:
    step, story = game.step, game.story
    for event in step.events:
        if isinstance(event, Died):
            note_who_knows(game, event.survivor)
    if story.finale or story.question == "end" or game.campaign.phase is Phase.OVER:
        # A Zombie has no turn in the finale, and nobody to hunt when all are dead.
        step.withdraw("rise")
    if not game.campaign.in_session:
        step.withdraw(TOPIC)
    if game.campaign.phase is not Phase.PLAYING:
        step.cancel_timer(TIMER)


def lead(game: Game, *, afresh: bool) -> None:
    story, scene = game.story, game.scene
    if not (story.scenario or story.played or story.scene) and scenarios(game):
        if afresh or story.question != "scenario":
            ask(game, "scenario")
        return
    hopes.deal(game)
    if not (scene and _can_go_on(game, scene)) or (
        (asked := ASKING.get(scene.asks)) and asked.settle(game, scene)
    ):
        _next_scene(game, afresh=afresh)
    elif not is_as_shown(game, scene):
        _put(game, scene, "" if afresh else phrase("director.scene.changed"))
    elif afresh:
        _show(game, scene)
        _wait(game)


def lose_patience(game: Game) -> None:
    """Nobody has acted in time. The spotlight passes on, and nothing is rolled."""
    story, scene = game.story, game.scene
    if story.question == "end":
        ending.end(game)
        return
    asked = ASKING.get(scene.asks) if scene else None
    if scene and asked and asked.settle(game, scene, time_is_up=True):
        return
    story.silences += 1
    if scene and not asked and story.silences < len({each.player for each in in_line(game)}):
        game.step.answer(phrase("director.wait.passes", name=game.named(scene.spotlight)), to=TABLE)
        _pass_on(game, scene)
    elif story.finale and story.tried:
        # The others have played to the end, and are not kept waiting for it.
        ending.end(game)
    else:
        story.silences = 0
        game.step.answer(phrase("director.wait.silence"), to=TABLE)
        game.step.perform("pause")


def view(game: Game, scene: OpenScene) -> tuple[Words, list[Choice]]:
    return (
        asked.view(game, scene) if (asked := ASKING.get(scene.asks)) else showing.view(game, scene)
    )


def is_as_shown(game: Game, scene: OpenScene) -> bool:
    """Whether what its buttons say is still true."""
    return _can_go_on(game, scene) and scene.shown == _checksum(game, scene)


def scenarios(game: Game) -> list[str]:
    barred = barred_tags(game)
    found = ((name, deck.source.scenario) for name, deck in game.shelf.decks.items())
    return [name for name, scenario in found if scenario and barred.isdisjoint(scenario.tags)]


def start_scenario(game: Game, name: str) -> None:
    story = game.story
    story.scenario, story.first_day, story.question = name, game.campaign.day, ""
    game.step.withdraw(TOPIC)
    title, intro = (phrase(f"deck.{name}.scenario.{field}") for field in ("title", "intro"))
    game.campaign.title = game.campaign.title or game.step.wording(f"deck.{name}.scenario.title")
    game.narrate(phrase("director.start.intro", title=title, intro=intro))
    game.step.answer(small_print(phrase("director.start.how", day=game.rescue_day)), to=TABLE)
    story.route = [start] if (start := game.deck.source.start) else []


def ask(game: Game, question: str) -> None:
    """Puts `scenario` or `end` to the table."""
    game.story.question = question
    game.step.withdraw(TOPIC)
    game.step.answer(*question_of(game), to=TABLE)
    _wait(game)


def question_of(game: Game) -> tuple[Words, list[Choice]]:
    if game.story.question == "end":
        return phrase("director.end.question"), [
            Choice(phrase("director.end.now"), "/scene end", topic=TOPIC),
            Choice(phrase("director.end.join"), "/join", use=Use.EACH, topic=TOPIC),
        ]
    return which_scenario(game)


def which_scenario(game: Game) -> tuple[Words, list[Choice]]:
    rows, choices = [], []
    for name in scenarios(game):
        title, about = (phrase(f"deck.{name}.scenario.{field}") for field in ("title", "about"))
        row = phrase("director.start.row", title=title, about=about)
        rows.append(joined([row, ending.endings_found(game, name)], " "))
        choices.append(Choice(title, f"/scenario {name}", topic=TOPIC))
    return lines(phrase("director.start.which"), *rows), choices


def _can_go_on(game: Game, scene: OpenScene) -> bool:
    campaign, card, barred = game.campaign, game.card(scene), barred_tags(game)
    star = campaign.find_survivor(scene.spotlight)
    if card.path == "finale":
        return bool(star and _can_board(game, star)) and card is ending.finale_card(game)
    cast = [int(each) for name, each in scene.cast.items() if name in ("other", "bitten")]
    tags = [
        *card.body.tags,
        *(tag for way in scene.ways for tag in game.deck.places[way].body.tags),
    ]
    if not (star and voters(game) and barred.isdisjoint(tags)):
        return False
    is_for_all = scene.asks in ("route", "crossroads")
    return all(campaign.survivor(each).alive for each in cast) and (
        is_for_all or (can_act(game, star) and star.alive == (card.kind != "zombie"))
    )


def _next_scene(game: Game, *, afresh: bool) -> None:
    campaign, story = game.campaign, game.story
    story.scene, game.ledger.ballots = None, {}
    if voters(game) and not story.finale and _between_scenes(game):
        return
    waiting = in_line(game)
    if story.finale:
        if not story.tried and _reach_a_crossroads(game):
            return
        if star := next((each for each in waiting if _can_board(game, each)), None):
            _open(game, Draw(game, star), ending.finale_card(game), star)
        else:
            ending.end(game)
    elif any(each.alive for each in waiting):
        draw = Draw(game, waiting[0])
        _open(game, draw, pacing.next_card(game, draw, waiting[0]), waiting[0])
    elif any(each.player for each in campaign.living()):
        game.step.withdraw(TOPIC)
        game.step.answer(phrase("director.wait.all_away"), to=TABLE)
        game.step.perform("pause")
    elif afresh or story.question != "end" or any(not each.alive for each in waiting):
        ask(game, "end")


def _between_scenes(game: Game) -> bool:
    """Evening, night and dawn. Says whether the table has been asked something."""
    campaign, story = game.campaign, game.story
    if not any(each.player for each in campaign.present(MAIN_GROUP)):
        # Nobody is cut off from a group that has nobody left to play.
        for survivor in campaign.living():
            survivor.group = MAIN_GROUP
    pacing.end_attack(game)
    if not campaign.attack:
        is_dusk, lull, story.lull = pacing.is_dusk(game), story.lull, False
        if is_dusk and _reach_a_crossroads(game):
            return True
        had_a_word = any(each.scene == story.played for each in story.answers.values())
        is_free = is_dusk and story.seen[-1:] and ".crossroads." not in story.seen[-1]
        if (
            (lull or is_free)
            and not (had_a_word or story.next or story.teller)
            and (due := questions.due(game))
        ):
            _open(game, Draw(game, due[1]), *due)
            return True
    pacing.pass_time(game)
    if not voters(game):
        return False
    if campaign.day >= game.rescue_day:
        ending.begin_finale(game)
        return False
    ways = route.ways_on(game)
    if ways[1:]:
        _put(game, OpenScene(card=PLAIN["route"].id, spotlight=in_line(game)[0].id, ways=ways))
        return True
    if ways:
        route.arrive(game, ways[0])
    pacing.reach_peak(game)
    return False


def _reach_a_crossroads(game: Game) -> bool:
    draw = Draw(game, None)
    if card := crossroads.due(game, draw) if voters(game) else None:
        _open(game, draw, card, in_line(game)[0])
    return bool(card)


def _can_board(game: Game, survivor: Survivor) -> bool:
    """Someone with no dice, and nobody to roll for them, is taken along at the end."""
    options = (
        options_for(game, ending.finale_card(game), survivor) if can_act(game, survivor) else []
    )
    return any(each.is_risk for each in options)


def _pass_on(game: Game, scene: OpenScene) -> None:
    """The next survivor meets the same card, if it fits them."""
    card, star = game.card(scene), in_line(game)[0]
    same_place = star.group == game.campaign.survivor(scene.spotlight).group
    is_anyones = card.kind not in ("zombie", "cut_off") and not game.story.finale
    if same_place and star.alive and is_anyones and (draw := Draw(game, star)).fits(card):
        had_a_turn(game, star)
        _put(game, draw.stage(card, star))
    else:
        _next_scene(game, afresh=False)


def _open(game: Game, draw: Draw, card: ListedCard, star: Survivor) -> None:
    scene = draw.stage(card, star)
    if card.path != "finale" and card.deck != "plain":
        game.story.seen.append(card.id)
        game.story.unlocked += is_unlocked(card) or card.id in game.deck.followers
        note_seen(game, card)
    if not scene.asks:
        had_a_turn(game, star)
    _put(game, scene, diary=_prompt(game, star) if card.kind == "quiet" else "")


def _put(game: Game, scene: OpenScene, text: Words = "", diary: Words = "") -> None:
    """Puts it before the table under a new number, on the terms that hold now."""
    game.story.scene, game.story.question = scene, ""
    if not scene.asks:
        star = game.campaign.survivor(scene.spotlight)
        game.campaign.owner(star).active = star.id
    game.ledger.number += 1
    game.ledger.offers = {}
    scene.number, scene.shown = game.ledger.number, _checksum(game, scene)
    _show(game, scene, text, diary)
    if not text:
        _wait(game)


def _show(game: Game, scene: OpenScene, text: Words = "", diary: Words = "") -> None:
    game.step.withdraw(TOPIC)
    asked = ASKING.get(scene.asks)
    words, choices = asked.view(game, scene) if asked else showing.view(game, scene, text)
    if scene.ways and not game.campaign.solo:
        # Only here, since a room that shows a vote as a poll should get it once.
        choices = [structs.replace(each, vote=phrase("director.route.which")) for each in choices]
    if diary:
        label, asks = (
            phrase("director.scene.write"),
            lines(diary, phrase("director.scene.why_write"), showing.page_length(game)),
        )
        words = lines(words, small_print(phrase("director.scene.diary", prompt=diary)))
        choices.append(Choice(label, "/diary", use=Use.EACH, asks=asks))
    game.step.answer(words, choices, to=TABLE)
    if scene.asks == "crossroads":
        crossroads.ask_in_private(game, scene)


def _checksum(game: Game, scene: OpenScene) -> int:
    asked = ASKING.get(scene.asks)
    shown: Sequence[object] = (
        [
            *asked.ballots(game, scene),
            *(each.id for each in voters(game) if scene.asks == "crossroads"),
        ]
        if asked
        else showing.options_of(game, scene)
    )
    return crc32(repr(shown).encode())


def _prompt(game: Game, star: Survivor) -> Words:
    draw, stock = Draw(game, star, fresh=False), game.shelf.stock(game.story.scenario)
    prompts = [
        e for e in stock.prompts if e.id not in game.story.seen and draw.cast_for(e) is not None
    ]
    if not prompts:
        return phrase("director.scene.any_page")
    prompt = game.step.draw(prompts)
    game.story.seen.append(prompt.id)
    return prompt.words("", values_of(game, draw.cast_for(prompt) or {}, star))


def _wait(game: Game) -> None:
    if not game.campaign.solo:
        game.step.set_timer(TIMER, game.step.setting(PATIENCE))
