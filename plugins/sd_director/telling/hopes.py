"""Each player has a private hope. Nothing shows it to anyone else until the end."""

from sd_core.api import TABLE, Player, Words, lines, listed, phrase, privately
from sd_director.asking.ballots import voters
from sd_director.deck.form import Line
from sd_director.deck.listed import Listed
from sd_director.game.drawing import least_seen, note_seen
from sd_director.game.game import Game
from sd_director.terms.here import Here


def deal(game: Game) -> None:
    """To each player who has none yet. No two share one while the story has enough."""
    dealt, hopes = game.story.hopes, list(game.deck.hopes.values())
    for player in voters(game) if hopes and not game.story.finale else ():
        if player.account not in dealt:
            free = [each for each in hopes if each.name not in dealt.values()]
            hope = game.step.draw(least_seen(game, free or hopes))
            dealt[player.account] = hope.name
            note_seen(game, hope)
            game.step.answer(
                reminder(game, player), to=TABLE if game.campaign.solo else privately(player)
            )


def reminder(game: Game, player: Player) -> Words:
    key = "director.hope.yours" if game.campaign.solo else "director.hope.secret"
    return phrase(key, hope=hope.words("text")) if (hope := _hope_of(game, player)) else ""


def reveal(game: Game) -> None:
    rows = []
    for player in game.campaign.players:
        own = game.campaign.survivors_of(player)
        if own and (hope := _hope_of(game, player)):
            kept = hope.rules.condition.holds(Here(game.step, own, game=game, whole_player=True))
            key = "director.hope.kept" if kept else "director.hope.lost"
            rows.append(phrase(key, names=listed(own), hope=hope.words("text")))
    if rows:
        game.narrate(lines(phrase("director.hope.heading"), *rows))


def _hope_of(game: Game, player: Player) -> Listed[Line] | None:
    return game.deck.hopes.get(game.story.hopes.get(player.account, ""))
