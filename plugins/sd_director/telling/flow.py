"""Keeps the game going. After every step there is an open scene, a question, a pause or an end."""

from sd_core.api import (
    MAIN_GROUP,
    TABLE,
    Bitten,
    Choice,
    Died,
    Phase,
    Resumed,
    RuleSwitched,
    SessionBegan,
    SettingChanged,
    ShelterSought,
    Survivor,
    Undone,
    Use,
    phrase,
)
from sd_director.asking import crossroads, questions, route
from sd_director.asking.ballots import voters
from sd_director.deck.listed import ListedCard
from sd_director.game.drawing import Draw, is_unlocked, note_seen
from sd_director.game.game import PATIENCE, PLAIN, TOPIC, Game
from sd_director.game.memory import note_who_knows
from sd_director.game.spotlight import had_a_turn, in_line
from sd_director.game.state import OpenScene
from sd_director.telling import ending, hopes, pacing, stage, start


def go_on(game: Game) -> None:
    """Runs at the end of each step that the table heard of."""
    afresh = False
    for event in game.step.events:
        afresh |= isinstance(event, SessionBegan | Resumed | Undone)
        afresh |= event == RuleSwitched("director", True)
        if isinstance(event, ShelterSought):
            game.story.voting = False
        elif isinstance(event, Undone):
            game.ledger.ballots, game.ledger.offers = {}, {}
        elif isinstance(event, Bitten):
            game.story.bitten.setdefault(event.survivor, game.story.played)
        elif event == SettingChanged(PATIENCE.key):
            stage.wait(game)
    if game.campaign.phase is Phase.PLAYING:
        lead(game, afresh=afresh)
    _tidy_up(game)


def lead(game: Game, *, afresh: bool) -> None:
    """With `afresh`, what is open is shown again even if nothing has changed."""
    story, scene = game.story, game.scene
    if not (story.scenario or story.played or story.scene) and start.titles(game):
        if afresh or story.question != "scenario":
            _ask(game, "scenario")
        return
    hopes.deal(game)
    if not scene or not stage.can_go_on(game, scene) or _is_settled(game, scene):
        _next_scene(game, afresh=afresh)
    elif stage.as_shown(game, scene) is None:
        stage.put(game, scene, text="" if afresh else phrase("director.scene.changed"))
    elif afresh:
        stage.show_again(game, scene)


def lose_patience(game: Game) -> None:
    """Nobody has acted in time. The spotlight passes on, and nothing is rolled."""
    story, scene = game.story, game.scene
    if story.question == "end":
        ending.end(game)
        return
    if scene and _is_settled(game, scene, time_is_up=True):
        return
    story.silences += 1
    if scene and not scene.asks and story.silences < len({each.player for each in in_line(game)}):
        game.step.answer(phrase("director.wait.passes", name=game.star(scene)), to=TABLE)
        _pass_on(game, scene)
    elif story.finale and story.tried:
        # The others have played to the end, and are not kept waiting for it.
        ending.end(game)
    else:
        story.silences = 0
        game.step.answer(phrase("director.wait.silence"), to=TABLE)
        game.step.perform("pause")


def question_of(game: Game) -> stage.View:
    """What is being asked in place of a scene."""
    if game.story.question == "scenario":
        return start.which_story(game)
    return phrase("director.end.question"), [
        Choice(phrase("director.end.now"), "/scene end", topic=TOPIC),
        Choice(phrase("director.end.join"), "/join", use=Use.EACH, topic=TOPIC),
    ]


def _ask(game: Game, question: str) -> None:
    game.story.question = question
    game.step.withdraw(TOPIC)
    game.step.answer(*question_of(game), to=TABLE)
    stage.wait(game)


def _is_settled(game: Game, scene: OpenScene, *, time_is_up: bool = False) -> bool:
    return bool(scene.asks) and stage.ASKING[scene.asks].settle(game, scene, time_is_up=time_is_up)


def _next_scene(game: Game, *, afresh: bool) -> None:
    campaign, story = game.campaign, game.story
    story.scene, game.ledger.ballots = None, {}
    if voters(game) and not story.finale and _between_scenes(game):
        return
    waiting = in_line(game)
    if story.finale:
        _next_in_the_finale(game)
    elif any(each.alive for each in waiting):
        draw = Draw(game, waiting[0])
        _open(game, draw, pacing.next_card(game, draw, waiting[0]), waiting[0])
    elif any(each.player for each in campaign.living()):
        game.step.withdraw(TOPIC)
        game.step.answer(phrase("director.wait.all_away"), to=TABLE)
        game.step.perform("pause")
    elif afresh or story.question != "end" or waiting:
        _ask(game, "end")


def _next_in_the_finale(game: Game) -> None:
    if not game.story.tried and _reach_a_crossroads(game):
        return
    if star := next((each for each in in_line(game) if stage.can_board(game, each)), None):
        _open(game, Draw(game, star), ending.finale_card(game), star)
    else:
        ending.end(game)


def _between_scenes(game: Game) -> bool:
    """Evening, night and dawn. Says whether the table has been asked something."""
    campaign = game.campaign
    if not any(each.player for each in campaign.present(MAIN_GROUP)):
        # Nobody is cut off from a group that has nobody left to play.
        for survivor in campaign.living():
            survivor.group = MAIN_GROUP
    pacing.end_attack(game)
    if not campaign.attack and _use_the_lull(game):
        return True
    pacing.pass_time(game)
    if not voters(game):
        return False
    if campaign.day >= game.rescue_day:
        ending.begin_finale(game)
        return False
    ways = route.ways_on(game)
    if len(ways) > 1:
        stage.put(game, OpenScene(card=PLAIN["route"].id, spotlight=in_line(game)[0].id, ways=ways))
        return True
    if ways:
        route.arrive(game, ways[0])
    pacing.reach_peak(game)
    return False


def _use_the_lull(game: Game) -> bool:
    """An evening has a crossroads or else a question, and a quiet scene a question after it."""
    story = game.story
    is_quiet, story.lull = story.lull, False
    if pacing.is_dusk(game):
        if _reach_a_crossroads(game):
            return True
        is_quiet |= any(".crossroads." not in last for last in story.seen[-1:])
    if due := is_quiet and questions.due(game):
        card, star = due
        _open(game, Draw(game, star), card, star)
    return bool(due)


def _reach_a_crossroads(game: Game) -> bool:
    if card := voters(game) and crossroads.due(game):
        _open(game, Draw(game, None), card, in_line(game)[0])
    return bool(card)


def _pass_on(game: Game, scene: OpenScene) -> None:
    """The next survivor meets the same card, if it fits them."""
    card, star = game.card(scene), in_line(game)[0]
    is_there = star.alive and star.group == game.star(scene).group
    is_anyones = card.kind not in ("zombie", "cut_off", "finale")
    if is_there and is_anyones and (draw := Draw(game, star)).fits(card):
        had_a_turn(game, star)
        stage.put(game, draw.stage(card, star))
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
    prompt = Draw(game, star, fresh=False).prompt() if card.kind == "quiet" else ""
    stage.put(game, scene, prompt=prompt)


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
        step.cancel_timer(stage.TIMER)
