"""What the route and a crossroads share. A choice is no step, and leaves no entry."""

from collections.abc import Sequence
from itertools import chain

from msgspec import Struct

from sd_core.api import Choice, Player, Refusal, Survivor, Use, Words
from sd_director.deck.listed import Effects, Rules
from sd_director.game.game import TOPIC, Game
from sd_director.game.spotlight import in_line
from sd_director.game.state import OpenScene
from sd_director.scenes import balance
from sd_director.scenes.showing import described
from sd_director.terms import gains, harms
from sd_director.terms.effects import fit, merged
from sd_director.terms.here import Here


class Ballot(Struct, frozen=True):
    """One thing that can be chosen."""

    key: str
    label: Words
    terms: Words = ""


def voters(game: Game) -> list[Player]:
    players = {each.player: game.campaign.owner(each) for each in in_line(game) if each.alive}
    return sorted(players.values(), key=lambda player: player.id)


def survivors_of(game: Game, player: Player) -> list[Survivor]:
    return [each for each in game.campaign.survivors_of(player) if each.alive]


def cast(game: Game, ballots: Sequence[Ballot]) -> list[tuple[Player, str]]:
    """Who has chosen, and what. The choice of someone who has left since does not count."""
    chosen, keys = game.ledger.ballots, [each.key for each in ballots]
    return [
        (each, chosen[each.account]) for each in voters(game) if chosen.get(each.account) in keys
    ]


def silent(game: Game) -> list[Player]:
    return [each for each in voters(game) if each.account not in game.ledger.ballots]


def vote(game: Game, ballot: Ballot) -> Player:
    if not (player := game.step.player) or player not in voters(game):
        raise Refusal("director.no.no_vote")
    game.ledger.ballots[player.account] = ballot.key
    return player


def choices_of(
    game: Game, scene: OpenScene, ballots: Sequence[Ballot], owner: Player | None = None
) -> list[Choice]:
    use = Use.ONCE if owner or game.campaign.solo else Use.EACH
    return [
        Choice(
            each.label, f"/take {scene.number} {number}", owner, use, topic=TOPIC, terms=each.terms
        )
        for number, each in enumerate(ballots, 1)
    ]


def as_it_stands(now: Here, rules: Rules) -> Rules:
    """These terms are the same for any party, but for what it cannot pay or already has."""
    gain = ([e] if isinstance(e, gains.Supplies) else e.fitted(now) for e in rules.gain)
    cost = (e.fitted(now) if isinstance(e, harms.Bite) else [e] for e in rules.cost)
    return Rules(
        gain=merged(chain(*gain)),
        cost=balance.payable(now.game, merged(chain(*cost))),
        change=fit(now, rules.change),
    )


def in_words(rules: Rules) -> Words:
    return described(rules.effects)


def by_kind(rules: Rules) -> list[tuple[str, Effects]]:
    """Each with the word by which it is told."""
    return [("changed", rules.change), ("gained", rules.gain), ("paid", rules.cost)]


def bring(now: Here, rules: Rules) -> None:
    for told_as, effects in by_kind(rules):
        now.game.bring(now, effects, told_as)
