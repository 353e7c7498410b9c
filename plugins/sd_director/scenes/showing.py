"""A scene in words, and its options as choices."""

from collections.abc import Iterable, Iterator, Sequence

from sd_core.api import (
    DIARY_WORDS,
    Choice,
    Effect,
    Refusal,
    Use,
    Words,
    brief,
    joined,
    lines,
    listed,
    mention,
    phrase,
    small_print,
    story,
    who_acts,
)
from sd_director.game.game import TOPIC, Game
from sd_director.game.memory import values_of
from sd_director.game.state import OpenScene
from sd_director.scenes.option import (
    AWAY,
    HIDE,
    HUNT,
    LEND,
    SHELTER,
    STAY,
    Extra,
    Option,
    with_extra,
)
from sd_director.scenes.options import die_to_lend, options_of
from sd_director.terms import harms
from sd_director.terms.effects import merged

_MOST_ADDED = 4
_LATEST_TRUTHS = 3


def scene_text(game: Game, scene: OpenScene) -> Words:
    card, shelf = game.card(scene), game.shelf
    values = values_of(game, scene.cast, game.star(scene))
    field = "turn" if card.path == "finale" else "text"
    also = (each.words("text", values) for each in card.also if each.id in scene.also)
    echo = shelf.cards[scene.echo].words("echo", values) if scene.echo in shelf.cards else ""
    return lines(joined([card.words(field, values), *also], " "), echo)


def view(
    game: Game, scene: OpenScene, options: Sequence[Option], text: Words
) -> tuple[Words, list[Choice]]:
    """The scene and its choices. Other `text` may stand in place of its own."""
    campaign, star = game.campaign, game.star(scene)
    # The Helpless need someone else to roll, so that player is called too.
    called = (star, *(campaign.survivor(option.actor) for option in options[:1]))
    players = {each.player: mention(campaign.owner(each)) for each in called}
    turn = "" if campaign.solo else phrase("director.scene.turn", player=listed(players.values()))
    words = lines(text or story(scene_text(game, scene)), who_acts(turn) if turn else "")
    choices = [_choice(game, scene, number, each) for number, each in enumerate(options, 1)]
    if not (star.alive and any(each.is_risk for each in options)):
        return words, choices
    if campaign.supplies or campaign.truths:
        more = "supplies 1" if campaign.supplies else f"truth {campaign.truths[-1].number}"
        label = phrase("director.add.supply" if campaign.supplies else "director.add.a_truth")
        choices.append(Choice(label, f"/scene {scene.number} {more}", use=Use.EACH, topic=TOPIC))
    if lend := die_to_lend(game, scene):
        line, lender = f"/scene {scene.number} {LEND}", game.player_of(lend.actor)
        label = phrase("director.label.lend", name=game.named(lend.actor), other=star)
        terms = described([*lend.gain, *lend.cost])
        choices.append(Choice(label, line, lender, Use.EACH, topic=TOPIC, terms=terms))
    label, asks = phrase("director.scene.own"), phrase("director.scene.own_question", name=star)
    plan = Choice(label, "/risk", campaign.owner(star), Use.EACH, asks, topic=TOPIC, routine=True)
    return words, [*choices, plan]


def show_better_odds(game: Game, scene: OpenScene, extra: Extra) -> None:
    """All of the approaches, the rolls with supplies and truths added, and toggles for more."""
    options = options_of(game, scene)
    if not any(each.is_risk for each in options):
        raise Refusal("director.no.nothing_to_add")
    choices = [
        _choice(game, scene, number, better, extra)
        if option.is_risk and (better := with_extra(game, option, extra))
        else _choice(game, scene, number, option)
        for number, option in enumerate(options, 1)
    ]
    added = (phrase(f"director.add.with_{word}", count=number) for word, number in extra)
    words = joined(added, ", ") or phrase("director.add.nothing")
    toggles = _toggles(game, scene, options, extra)
    game.step.answer(phrase("director.add.heading", added=words), [*choices, *toggles])


def diary_invitation(game: Game, prompt: Words) -> tuple[Words, Choice]:
    asks = lines(prompt, phrase("director.scene.why_write"), page_length(game))
    write = Choice(phrase("director.scene.write"), "/diary", use=Use.EACH, asks=asks)
    return small_print(phrase("director.scene.diary", prompt=prompt)), write


def label_key(game: Game, scene: OpenScene, option: Option) -> str:
    is_ours = option.key in (SHELTER, HIDE, HUNT)
    return f"director.label.{option.key}" if is_ours else game.card(scene).key(f"{option.key}.do")


def approach_text(game: Game, scene: OpenScene, option: Option) -> Words:
    whom = game.campaign.survivor(option.foe if option.key == HUNT else option.actor)
    return phrase(label_key(game, scene, option), **values_of(game, scene.cast, whom))


def terms_of(game: Game, option: Option, *, aims: bool = True) -> Words:
    """`60% · +2 supplies, clock +1 · or a bite`"""
    duel = option.foe and option.is_risk
    certain = described(each for each in option.otherwise if each in option.change)
    terms = [
        aims_of(game, option) if aims else "",
        phrase("director.aim.duel", name=game.named(option.foe)) if duel else "",
        described(merged([harms.Pay(option.spent), *option.cost, harms.Noise(option.loud)])),
        phrase("director.label.either_way", terms=certain) if certain else "",
    ]
    victim = option.ward if game.story.finale and option.ward else option.actor
    stake = option.stake.at_stake(game.named(victim)) if option.stake else ""
    failure = described(each for each in option.otherwise if each not in option.change)
    return joined([option.chance, joined(terms, ", "), stake and joined([stake, failure], ", ")])


def aims_of(game: Game, option: Option) -> Words:
    """All that comes only of its success."""
    aim = {SHELTER: SHELTER, HUNT: HUNT, STAY: STAY, AWAY: "away"}.get(option.key)
    aim = aim or ("rescue" if game.story.finale else "")
    own = (each for each in option.change if each not in option.otherwise)
    effects = described([*own, *option.gain, *option.harm])
    return joined([phrase(f"director.aim.{aim}") if aim else "", effects], ", ")


def page_length(game: Game) -> Words:
    needed = game.step.setting(DIARY_WORDS)
    return phrase("director.scene.length", needed=needed) if needed else ""


def described(effects: Iterable[Effect]) -> Words:
    return joined((each.describe() for each in effects), ", ")


def typed(extra: Extra) -> str:
    return " ".join(f"{word} {number}" if number else word for word, number in extra)


def _choice(game: Game, scene: OpenScene, number: int, option: Option, extra: Extra = ()) -> Choice:
    approach = approach_text(game, scene, option)
    if option.is_risk:
        approach = phrase("director.label.who", name=game.named(option.actor), approach=approach)
    owner = game.player_of(option.actor)
    is_an_offer = owner is not game.player_of(scene.spotlight)
    return Choice(
        approach,
        f"/take {scene.number} {number} {typed(extra)}".strip(),
        owner,
        Use.EACH if is_an_offer else Use.ONCE,
        topic=TOPIC,
        terms=terms_of(game, option),
        danger=option.key == STAY,
    )


def _toggles(game: Game, scene: OpenScene, options: list[Option], extra: Extra) -> Iterator[Choice]:
    def toggle(label: Words, said: Extra) -> Choice:
        line = f"/scene {scene.number} {typed(said) or 'plain'}"
        return Choice(label, line, game.step.player, Use.TOGGLE, topic=TOPIC)

    spent = sum(count for word, count in extra if word == "supplies")
    more = (("supplies", spent + 1), *(each for each in extra if each[0] == "truth"))
    if spent < _MOST_ADDED and any(with_extra(game, o, more) for o in options if o.is_risk):
        yield toggle(phrase("director.add.another" if spent else "director.add.supply"), more)
    for truth in game.campaign.truths[-_LATEST_TRUTHS:]:
        if ("truth", truth.number) not in extra:
            text = "…" if truth.spoiler else brief(truth.text, 30)
            label = phrase("director.add.truth", number=truth.number, text=text)
            yield toggle(label, (*extra, ("truth", truth.number)))
    if extra:
        yield toggle(phrase("director.add.none"), ())
