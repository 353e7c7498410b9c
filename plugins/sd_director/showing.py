"""A scene in words, and its options as choices."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from sd_core.api import (
    DIARY_WORDS,
    TABLE,
    Choice,
    Refusal,
    Use,
    Words,
    brief,
    joined,
    lines,
    listed,
    mention,
    phrase,
    story,
    who_acts,
)
from sd_director.balance import supplies_at_stake
from sd_director.game import Game
from sd_director.memory import values_of
from sd_director.options import Extra, is_loud, with_chance
from sd_director.state import HIDE, HUNT, SHELTER, STAY, OpenScene, Option
from sd_director.terms import NOISE_AT_STAKE, costs, gains

TOPIC = "director.scene"
_MOST_ADDED = 4
_LATEST_TRUTHS = 3


def scene_text(game: Game, scene: OpenScene) -> Words:
    card, star = game.card(scene), game.campaign.survivor(scene.spotlight)
    return card.words("turn" if game.story.finale else "text", values_of(game, scene.cast, star))


def show_scene(game: Game, scene: OpenScene, *, again: Words = "", diary: Words = "") -> None:
    """Puts the scene before the table. With `again`, those words stand in place of its text."""
    game.step.withdraw(TOPIC)
    words = lines(
        again or story(scene_text(game, scene)),
        phrase("director.scene.diary", prompt=diary) if diary else "",
        who_acts(turn_line(game, scene)),
    )
    choices = choices_of(game, scene)
    if diary:
        label, asks = (
            phrase("director.scene.write"),
            lines(diary, phrase("director.scene.why_write"), page_length(game)),
        )
        choices.append(Choice(label, "/diary", use=Use.EACH, asks=asks))
    game.step.answer(words, choices, to=TABLE)


def turn_line(game: Game, scene: OpenScene) -> Words:
    campaign = game.campaign
    star = campaign.survivor(scene.spotlight)
    days = game.rescue_day - campaign.day
    # The Helpless need someone else to roll, so that player is called too.
    called = (star, *(campaign.survivor(option.actor) for option in scene.options[:1]))
    players = {each.player: mention(campaign.owner(each)) for each in called}
    turn = phrase("director.scene.turn", player=listed(players.values()))
    countdown = phrase("director.scene.countdown", days=days)
    is_morning = days > 0 and game.story.played and not game.story.today
    return joined(["" if campaign.solo else turn, countdown if is_morning else ""], " ")


def choices_of(game: Game, scene: OpenScene) -> list[Choice]:
    campaign = game.campaign
    choices = [_choice(game, scene, number, each) for number, each in enumerate(scene.options, 1)]
    star = campaign.survivor(scene.spotlight)
    if not (star.alive and any(map(is_risk, scene.options))):
        return choices
    if campaign.supplies or campaign.truths:
        more = "supplies 1" if campaign.supplies else f"truth {campaign.truths[-1].number}"
        label = phrase("director.add.supply" if campaign.supplies else "director.add.a_truth")
        choices.append(Choice(label, f"/scene {scene.number} {more}", use=Use.EACH, topic=TOPIC))
    label, owner = phrase("director.scene.own"), campaign.owner(star)
    asks = phrase("director.scene.own_question", name=star)
    return [*choices, Choice(label, "/risk", owner, Use.EACH, asks, topic=TOPIC, routine=True)]


def show_better_odds(game: Game, scene: OpenScene, extra: Extra) -> None:
    """The rolls with supplies and truths added, and toggles for adding more."""
    if not any(map(is_risk, scene.options)):
        raise Refusal("director.no.nothing_to_add")
    choices = [
        _choice(game, scene, number, better, extra)
        for number, option in enumerate(scene.options, 1)
        if is_risk(option) and (better := with_chance(game, option, extra))
    ]
    added = joined(_added(extra), ", ") or phrase("director.add.nothing")
    game.step.answer(
        phrase("director.add.heading", added=added), [*choices, *_toggles(game, scene, extra)]
    )


def is_risk(option: Option) -> bool:
    return option.key.startswith("roll.")


def approach_text(game: Game, scene: OpenScene, option: Option) -> Words:
    card = game.card(scene)
    if option.key in (SHELTER, HIDE):
        return phrase(f"director.label.{option.key}")
    if option.key == HUNT:
        return phrase("director.label.hunt", name=game.named(option.foe))
    actor = game.campaign.survivor(option.actor)
    return card.words(f"{option.key}.do", values_of(game, scene.cast, actor))


def _choice(game: Game, scene: OpenScene, number: int, option: Option, extra: Extra = ()) -> Choice:
    command = f"/take {scene.number} {number} {_typed(extra)}".strip()
    owner = game.campaign.owner(game.campaign.survivor(option.actor))
    approach = approach_text(game, scene, option)
    if is_risk(option):
        approach = phrase("director.label.who", name=game.named(option.actor), approach=approach)
    terms = _terms(game, scene, option, extra)
    return Choice(approach, command, owner, topic=TOPIC, terms=terms, danger=option.key == STAY)


def _terms(game: Game, scene: OpenScene, option: Option, extra: Extra) -> Words:
    spent = option.spend + sum(count for word, count in extra if word == "supplies")
    cost = structs.replace(
        option.cost,
        supplies=option.cost.supplies + spent,
        clock=option.cost.clock + is_loud(option),
    )
    terms = [*_aims(game, scene, option), *gains(option.gain), *costs(cost)]
    return joined([option.chance, joined(terms, ", "), _stake(game, option, cost.supplies)])


def _aims(game: Game, scene: OpenScene, option: Option) -> Iterator[Words]:
    """What an option is for, where that is not a gain from its card."""
    if option.key == HIDE:
        return
    if option.key in (SHELTER, HUNT, STAY):
        yield phrase(f"director.aim.{option.key}")
        return
    table, _, key = option.key.partition(".")
    card = game.card(scene).body
    if game.story.finale:
        yield phrase("director.aim.rescue")
    if (card.roll[key] if table == "roll" else card.choose[key]).helps:
        yield phrase("director.aim.helps")
    if table == "roll":
        yield from costs(card.roll[key].harm)
    if option.foe:
        yield phrase("director.aim.duel", name=game.named(option.foe))


def _stake(game: Game, option: Option, paid: int) -> Words:
    if not option.stake:
        return ""
    victim = option.ward if game.story.finale and option.ward else option.actor
    count = NOISE_AT_STAKE if option.stake == "clock" else supplies_at_stake(game, paid)
    return phrase(f"director.stake.{option.stake}", name=game.named(victim), count=count)


def _added(extra: Extra) -> Iterator[Words]:
    for word, number in extra:
        yield phrase(f"director.add.with_{word}", count=number)


def _toggles(game: Game, scene: OpenScene, extra: Extra) -> Iterator[Choice]:
    def toggle(label: Words, said: Sequence[tuple[str, int]]) -> Choice:
        line = f"/scene {scene.number} {_typed(said) or 'plain'}"
        return Choice(label, line, game.step.player, Use.TOGGLE, topic=TOPIC)

    spent = sum(count for word, count in extra if word == "supplies")
    truths = [each for each in extra if each[0] == "truth"]
    more = [("supplies", spent + 1), *truths]
    if spent < _MOST_ADDED and any(with_chance(game, o, more) for o in scene.options if is_risk(o)):
        yield toggle(phrase("director.add.another" if spent else "director.add.supply"), more)
    for truth in game.campaign.truths[-_LATEST_TRUTHS:]:
        if ("truth", truth.number) not in extra:
            text = "…" if truth.spoiler else brief(truth.text, 30)
            label = phrase("director.add.truth", number=truth.number, text=text)
            yield toggle(label, [*extra, ("truth", truth.number)])
    if extra:
        yield toggle(phrase("director.add.none"), [])


def _typed(extra: Extra) -> str:
    return " ".join(f"{word} {number}" for word, number in extra)


def page_length(game: Game) -> Words:
    needed = game.step.setting(DIARY_WORDS)
    return phrase("director.scene.length", needed=needed) if needed else ""
