"""The choice of a story, and its first words."""

from sd_core.api import TABLE, Choice, Words, joined, lines, listed, phrase, small_print
from sd_director.deck.listed import NOBODY
from sd_director.game.barring import barred_tags
from sd_director.game.game import TOPIC, Game


def titles(game: Game) -> dict[str, str]:
    """Those of the stories that nobody has barred, by their decks' names."""
    barred = barred_tags(game)
    return {
        name: game.step.wording(f"deck.{name}.scenario.title")
        for name, deck in game.shelf.decks.items()
        if deck.source.scenario and barred.isdisjoint(deck.source.scenario.tags)
    }


def which_story(game: Game) -> tuple[Words, list[Choice]]:
    rows, choices = [], []
    for name in titles(game):
        title, about = (phrase(f"deck.{name}.scenario.{field}") for field in ("title", "about"))
        row = phrase("director.start.row", title=title, about=about)
        rows.append(joined([row, _endings_found(game, name)], " "))
        choices.append(Choice(title, f"/scenario {name}", topic=TOPIC))
    return lines(phrase("director.start.which"), *rows), choices


def begin(game: Game, name: str) -> None:
    story = game.story
    story.scenario, story.first_day, story.question = name, game.campaign.day, ""
    story.route = [start] if (start := game.deck.source.start) else []
    game.campaign.title = game.campaign.title or titles(game)[name]
    game.step.withdraw(TOPIC)
    game.narrate(introduction(name))
    game.step.answer(small_print(phrase("director.start.how", day=game.rescue_day)), to=TABLE)


def introduction(name: str) -> Words:
    title, intro = (phrase(f"deck.{name}.scenario.{field}") for field in ("title", "intro"))
    return phrase("director.start.intro", title=title, intro=intro)


def _endings_found(game: Game, name: str) -> Words:
    endings = [each for each in game.shelf.decks[name].endings if each.name != NOBODY]
    if not (found := [each.words("title") for each in endings if each.id in game.past.endings]):
        return ""
    return phrase("director.end.found", count=len(found), all=len(endings), titles=listed(found))
