"""The finale's start, the ending, the epilogues, and what is left for the next game."""

from collections.abc import Iterable, Iterator

from sd_core.api import MAIN_GROUP, Status, Survivor, Words, joined, lines, listed, phrase
from sd_director.asking.route import arrive
from sd_director.deck.form import Line
from sd_director.deck.listed import NOBODY, Listed, ListedCard
from sd_director.game.barring import barred_tags
from sd_director.game.drawing import Draw, is_personal, least_seen, note_seen
from sd_director.game.game import PLAIN, TOPIC, Game
from sd_director.game.memory import recall, values_of
from sd_director.telling import hopes

_TRACES = {"dead": "grave", "turned": "walker", "zombie": "walker", "rescued": "veteran"}


def finale_card(game: Game) -> ListedCard:
    card = game.shelf.cards.get(f"{game.story.scenario}.finale")
    if not card or card.id in game.ledger.thrown or barred_tags(game) & set(card.body.tags):
        return PLAIN["finale"]
    return card


def begin_finale(game: Game) -> None:
    game.story.finale, card = True, finale_card(game)
    for survivor in game.campaign.living():
        survivor.group = MAIN_GROUP
    if game.campaign.sanctuary:
        game.step.perform("abandon")
    game.tell(phrase("director.end.finale"))
    if game.place:
        arrive(game, game.deck.source.goal)
    also = _fitting(game, (each for each in card.also if not is_personal(each)))
    game.narrate(
        joined([card.words("text", {"name": listed(game.campaign.present())}), *also], " ")
    )


def end(game: Game) -> None:
    """Whoever is alive but has had no turn, such as an NPC, shares the fate of the others."""
    campaign, story = game.campaign, game.story
    story.scene, story.question = None, ""
    game.step.withdraw(TOPIC)
    if story.finale and (carried := campaign.living()):
        for survivor in carried:
            survivor.status = Status.RESCUED
        game.tell(phrase("director.end.carried", names=listed(carried)))
    _tell_the_ending(game)
    fates = [(s, _fate(game, s)) for s in campaign.survivors if s.status is not Status.RETIRED]
    for survivor, fate in fates:
        game.narrate(joined([_epilogue(game, survivor, fate), _deed(game, survivor)], " "))
    hopes.reveal(game)
    game.past.traces = {}
    for survivor, fate in fates:
        if survivor.player and fate in _TRACES and not campaign.owner(survivor).is_forgotten:
            traces = game.past.traces.setdefault(campaign.owner(survivor).account, {})
            traces[_TRACES[fate]] = survivor.name
    game.step.perform("finish")
    game.step.perform("story")


def _tell_the_ending(game: Game) -> None:
    story = game.story
    rescued = [each for each in game.campaign.survivors if each.status is Status.RESCUED]
    is_ours = finale_card(game).deck == story.scenario
    if rescued and is_ours:
        game.narrate(phrase(f"deck.{story.scenario}.scenario.ending"))
    endings = (
        each for each in game.deck.endings if is_ours and (each.name == NOBODY) != bool(rescued)
    )
    ending = next((e for e in endings if e.rules.condition.holds(game.here(*rescued))), None)
    story.ending = ending.name if ending else "rescue" if rescued else NOBODY
    if ending:
        title = phrase("director.end.title", title=ending.words("title"))
        game.narrate(lines(title, ending.words("text"), *_fitting(game, ending.also)))
        game.past.endings += [ending.id] * (ending.id not in game.past.endings)
    game.tell(phrase("director.end.epilogues" if rescued or ending else "director.end.nobody"))


def _fitting(game: Game, also: Iterable[Listed[Line]]) -> Iterator[Words]:
    """A line about one survivor is told of the first whom it fits."""
    stars = [each for each in game.campaign.survivors if each.status is Status.RESCUED]
    for line in also:
        for star in stars if is_personal(line) else [None]:
            if (cast := Draw(game, star, fresh=False).cast_for(line)) is not None:
                recall(game, cast)
                yield line.words("text", values_of(game, cast, star))
                break


def _epilogue(game: Game, survivor: Survivor, fate: str) -> Words:
    barred, draw = barred_tags(game), Draw(game, survivor, fresh=False)
    fitting = [
        each
        for deck in game.decks
        for each in deck.epilogues
        if each.body.fate == fate and each.body.type in ("", survivor.type)
        if each.id not in game.story.seen and barred.isdisjoint(each.body.tags)
        if draw.cast_for(each) is not None
    ]
    if not fitting:
        return phrase(f"director.fate.{fate}", name=survivor)
    fitting = least_seen(game, [e for e in fitting if e.deck == game.story.scenario] or fitting)
    weights = [len(each.values) + 4 * len(each.rules.condition.clauses) + 1 for each in fitting]
    chosen = game.step.draw(fitting, weights)
    game.story.seen.append(chosen.id)
    note_seen(game, chosen)
    return chosen.words("text", values_of(game, draw.cast_for(chosen) or {}, survivor))


def _deed(game: Game, survivor: Survivor) -> Words:
    deed = game.story.deeds.get(survivor.id)
    if not deed or not (card := game.shelf.cards.get(deed.card)):
        return ""
    values = values_of(game, deed.cast, survivor)
    if game.step.wording(card.key(f"{deed.key}.deed")):
        return card.words(f"{deed.key}.deed", values)
    if not game.step.wording(card.key(f"{deed.key}.do")):
        return ""
    label = card.words(f"{deed.key}.do", values)
    if place := game.deck.places.get(deed.place):
        return phrase("director.end.deed_at", name=survivor, deed=label, place=place.words("title"))
    return phrase("director.end.deed", name=survivor, deed=label)


def _fate(game: Game, survivor: Survivor) -> str:
    if survivor.status is Status.ZOMBIE:
        return "zombie"
    if survivor.status is Status.DEAD:
        return "turned" if survivor.id in game.story.turned else "dead"
    return "infected" if game.is_infected(survivor) else "rescued"
