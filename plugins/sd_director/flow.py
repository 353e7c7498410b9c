"""Keeps the game going. After every step there is an open scene, a question, a pause or an end."""

from sd_core.api import (
    MAIN_GROUP,
    TABLE,
    Bitten,
    Choice,
    Phase,
    Resumed,
    RiskTaken,
    RuleSwitched,
    SessionBegan,
    SettingChanged,
    ShelterSought,
    Status,
    Survivor,
    Undone,
    Use,
    Words,
    lines,
    phrase,
    small_print,
)
from sd_director import ending, pacing
from sd_director.barring import barred_tags
from sd_director.deck.form import Cost
from sd_director.deck.listed import ListedCard
from sd_director.game import PATIENCE, Game
from sd_director.gear import LOUD
from sd_director.memory import can_fill, memories, recall, values_of
from sd_director.options import finale_options, options_for
from sd_director.outcomes import settle
from sd_director.showing import TOPIC, is_risk, show_scene
from sd_director.spotlight import can_act, had_a_turn, in_line
from sd_director.state import OpenScene
from sd_director.terms import charge

TIMER = "director.patience"
_FRESH_START = (SessionBegan, Resumed, Undone)


def go_on(game: Game) -> None:
    """Runs at the end of each step that the table heard of."""
    step, story = game.step, game.story
    events = list(step.events)
    for event in events:
        if isinstance(event, RiskTaken):
            _after_a_risk(game, event)
        elif isinstance(event, ShelterSought):
            story.voting = False
        elif isinstance(event, Bitten):
            story.bitten.setdefault(event.survivor, story.played)
    if (scene := story.scene) and scene.taken:
        settle(game, scene, scene.taken)
    if game.campaign.phase is Phase.PLAYING:
        afresh = any(
            isinstance(each, _FRESH_START) or each == RuleSwitched("director", True)
            for each in events
        )
        _lead(game, afresh=afresh)
        if SettingChanged(PATIENCE.key) in events:
            _wait(game)
    if story.finale or game.campaign.phase is Phase.OVER:
        # A Zombie has no turn in the finale.
        step.withdraw("rise")
    if game.campaign.phase is not Phase.PLAYING:
        step.cancel_timer(TIMER)


def _after_a_risk(game: Game, risk: RiskTaken) -> None:
    survivor = game.campaign.survivor(risk.survivor)
    if survivor.status is not Status.ZOMBIE:
        game.story.dice = 0
    if risk.used == LOUD:
        charge(game, Cost(clock=1), survivor)


def lose_patience(game: Game) -> None:
    """Nobody has acted in time. The spotlight passes on, and nothing is rolled."""
    story = game.story
    if story.question == "end":
        ending.end(game)
        return
    story.silences += 1
    waiting = in_line(game)
    if story.silences < len({each.player for each in waiting}) and (scene := game.scene):
        silent = game.campaign.survivor(scene.spotlight)
        game.step.answer(phrase("director.wait.passes", name=silent), to=TABLE)
        _pass_on(game, scene)
    elif story.finale and story.tried:
        # The others have played to the end, and are not kept waiting for it.
        ending.end(game)
    else:
        story.silences = 0
        game.step.answer(phrase("director.wait.silence"), to=TABLE)
        game.step.perform("pause")


def scenarios(game: Game) -> list[str]:
    barred = barred_tags(game)
    decks = game.shelf.decks.items()
    return [name for name, deck in decks if deck.scenario and barred.isdisjoint(deck.scenario.tags)]


def start_scenario(game: Game, name: str) -> None:
    story = game.story
    story.scenario, story.first_day, story.question = name, game.campaign.day, ""
    game.step.withdraw(TOPIC)
    title, intro = (phrase(f"deck.{name}.scenario.{field}") for field in ("title", "intro"))
    game.campaign.title = game.campaign.title or game.step.wording(f"deck.{name}.scenario.title")
    game.tell(phrase("director.start.intro", title=title, intro=intro))
    game.step.answer(small_print(phrase("director.start.how", day=game.rescue_day)), to=TABLE)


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
        rows.append(phrase("director.start.row", title=title, about=about))
        choices.append(Choice(title, f"/scenario {name}", topic=TOPIC))
    return lines(phrase("director.start.which"), *rows), choices


def _lead(game: Game, *, afresh: bool) -> None:
    story = game.story
    if not (story.scenario or story.played or story.scene) and scenarios(game):
        if afresh or story.question != "scenario":
            ask(game, "scenario")
    elif (scene := game.scene) and _can_go_on(game, scene):
        _refresh(game, scene, afresh=afresh)
    else:
        _next_scene(game, afresh=afresh)


def _can_go_on(game: Game, scene: OpenScene) -> bool:
    star, card = game.campaign.survivor(scene.spotlight), game.card(scene)
    if game.story.finale:
        return _can_board(game, star) and card is ending.finale_card(game)
    cast = [int(each) for name, each in scene.cast.items() if name in ("other", "bitten")]
    return (
        can_act(game, star)
        and bool(game.campaign.present())
        and star.alive == (card.kind != "zombie")
        and all(game.campaign.survivor(each).alive for each in cast)
        and barred_tags(game).isdisjoint(card.body.tags)
    )


def _refresh(game: Game, scene: OpenScene, *, afresh: bool) -> None:
    """Shows the scene again if its buttons are gone, or if what they say is no longer true."""
    options = options_for(game, game.card(scene), game.campaign.survivor(scene.spotlight))
    if options != scene.options:
        scene.options = options
        _renumber(game, scene)
        show_scene(game, scene, again="" if afresh else phrase("director.scene.changed"))
    elif afresh:
        show_scene(game, scene)
    if afresh:
        _wait(game)


def _next_scene(game: Game, *, afresh: bool) -> None:
    campaign, story = game.campaign, game.story
    story.scene = None
    if any(each.player for each in campaign.present()) and not story.finale:
        _regroup_if_all_are_lost(game)
        pacing.pass_time(game)
        if campaign.day >= game.rescue_day:
            ending.begin_finale(game)
        else:
            pacing.reach_peak(game)
    waiting = in_line(game)
    if story.finale:
        if star := next((each for each in waiting if _can_board(game, each)), None):
            _open(game, ending.finale_card(game), star)
        else:
            ending.end(game)
    elif any(each.alive for each in waiting):
        _open(game, pacing.next_card(game, waiting[0]), waiting[0])
    elif any(each.player for each in campaign.living()):
        game.step.withdraw(TOPIC)
        game.step.answer(phrase("director.wait.all_away"), to=TABLE)
        game.step.perform("pause")
    elif afresh or story.question != "end":
        ask(game, "end")


def _regroup_if_all_are_lost(game: Game) -> None:
    """Nobody is cut off from a group that has nobody left to play."""
    if not any(each.player for each in game.campaign.present(MAIN_GROUP)):
        for survivor in game.campaign.living():
            survivor.group = MAIN_GROUP


def _can_board(game: Game, survivor: Survivor) -> bool:
    """Someone with no dice, and nobody to roll for them, is taken along at the end."""
    options = finale_options(game, ending.finale_card(game).body, survivor)
    return can_act(game, survivor) and any(map(is_risk, options))


def _pass_on(game: Game, scene: OpenScene) -> None:
    """The next survivor meets the same card, if it fits them."""
    card, star = game.card(scene), in_line(game)[0]
    same_place = star.group == game.campaign.survivor(scene.spotlight).group
    fits = same_place and star.alive and card.kind not in ("zombie", "cut_off")
    if fits and not game.story.finale and scene.cast.get("other") != str(star.id):
        _stage(game, OpenScene(card=scene.card, spotlight=star.id, cast=scene.cast))
    else:
        _next_scene(game, afresh=False)


def _open(game: Game, card: ListedCard, star: Survivor) -> None:
    story = game.story
    story.seen += [] if story.finale or card.deck == "plain" else [card.id]
    cast = (
        recall(game, card, memories(game, star)) if len(card.values) > 1 or card.remembers else {}
    )
    story.remembered += card.remembers
    scene = OpenScene(card=card.id, spotlight=star.id, cast=cast)
    _stage(game, scene, diary=_prompt(game, star) if card.kind == "quiet" else "")


def _stage(game: Game, scene: OpenScene, diary: Words = "") -> None:
    star = game.campaign.survivor(scene.spotlight)
    game.story.scene, game.story.question = scene, ""
    game.campaign.owner(star).active = star.id
    had_a_turn(game, star)
    scene.options = options_for(game, game.card(scene), star)
    _renumber(game, scene)
    show_scene(game, scene, diary=diary)
    _wait(game)


def _prompt(game: Game, star: Survivor) -> Words:
    cast = memories(game, star, fresh=False)
    prompts = [
        each
        for each in game.shelf.stock(game.story.scenario).prompts
        if each.id not in game.story.seen and each.values <= can_fill(cast)
    ]
    if not prompts:
        return phrase("director.scene.any_page")
    prompt = game.step.draw(prompts)
    game.story.seen.append(prompt.id)
    used = {name: each for name, each in cast.items() if name in prompt.values}
    return prompt.words("", values_of(game, used, star))


def _renumber(game: Game, scene: OpenScene) -> None:
    game.ledger.number += 1
    scene.number = game.ledger.number


def _wait(game: Game) -> None:
    if not game.campaign.solo:
        game.step.set_timer(TIMER, game.step.setting(PATIENCE))
