"""The finale's start, the epilogues and the book."""

from sd_core.api import MAIN_GROUP, Status, Survivor, Words, listed, phrase
from sd_director.barring import barred_tags
from sd_director.deck.listed import ListedCard
from sd_director.game import PLAIN, Game
from sd_director.memory import can_fill, memories, values_of
from sd_director.showing import TOPIC


def finale_card(game: Game) -> ListedCard:
    card = game.shelf.cards.get(f"{game.story.scenario}.finale")
    if not card or card.id in game.ledger.thrown or barred_tags(game) & set(card.body.tags):
        return PLAIN["finale"]
    return card


def begin_finale(game: Game) -> None:
    game.story.finale = True
    for survivor in game.campaign.living():
        survivor.group = MAIN_GROUP
    if game.campaign.sanctuary:
        game.step.perform("abandon")
    game.tell(phrase("director.end.finale"))
    game.tell(finale_card(game).words("text", {"name": listed(game.campaign.present())}))


def end(game: Game) -> None:
    """Whoever is alive but has had no turn, such as an NPC, shares the fate of the others."""
    campaign, story = game.campaign, game.story
    story.scene, story.question = None, ""
    game.step.withdraw(TOPIC)
    if story.finale and (carried := campaign.living()):
        for survivor in carried:
            survivor.status = Status.RESCUED
        game.tell(phrase("director.end.carried", names=listed(carried)))
    rescued = any(each.status is Status.RESCUED for each in campaign.survivors)
    if rescued and finale_card(game).deck == story.scenario:
        game.tell(phrase(f"deck.{story.scenario}.scenario.ending"))
    game.tell(phrase("director.end.epilogues" if rescued else "director.end.nobody"))
    for survivor in campaign.survivors:
        if survivor.status is not Status.RETIRED:
            game.tell(_epilogue(game, survivor))
    game.step.perform("finish")
    game.step.perform("story")


def _epilogue(game: Game, survivor: Survivor) -> Words:
    fate, barred = _fate(game, survivor), barred_tags(game)
    cast = memories(game, survivor, fresh=False)
    fitting = [
        each
        for each in game.shelf.stock(game.story.scenario).epilogues
        if each.body.fate == fate and each.body.type in ("", survivor.type)
        if each.id not in game.story.seen and each.values <= can_fill(cast)
        if barred.isdisjoint(each.body.tags)
    ]
    if not fitting:
        return phrase(f"director.fate.{fate}", name=survivor)
    weights = [len(each.values) + 2 * (each.deck == game.story.scenario) + 1 for each in fitting]
    chosen = game.step.draw(fitting, weights)
    game.story.seen.append(chosen.id)
    used = {name: each for name, each in cast.items() if name in chosen.values}
    return chosen.words("text", values_of(game, used, survivor))


def _fate(game: Game, survivor: Survivor) -> str:
    if survivor.status is Status.ZOMBIE:
        return "zombie"
    if survivor.status is Status.DEAD:
        return "turned" if survivor.id in game.story.turned else "dead"
    return "infected" if game.is_infected(survivor) else "rescued"
