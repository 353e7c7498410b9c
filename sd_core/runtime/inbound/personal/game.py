"""`/game` chooses the campaign that a private chat is for."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from sd_core.api import (
    Campaign,
    Choice,
    Phase,
    Refusal,
    When,
    Who,
    Words,
    brief,
    command,
    joined,
    lines,
    phrase,
    plain,
)
from sd_core.api.commands import Which
from sd_core.api.reading.reader import name_key
from sd_core.runtime.outbound.enqueue import title_of
from sd_core.runtime.step.context import RequestContext, RequestStep, write_later
from sd_core.text.spelling import isolated

_MOST_LISTED = 20
_LONGEST_NAME = 40


@command(
    "game",
    "[CAMPAIGN]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    private=True,
    which=Which.NONE,
    examples=["/game"],
)
def game(step: RequestStep, text: str) -> None:
    assert step.sender
    context = step.context
    shown = list(islice(context.campaigns_of(step.sender.account), _MOST_LISTED))
    if not shown:
        raise Refusal("when.no_campaign_dm")
    if name_key(text[:300]):
        if not (named := campaign_named(context, text)):
            raise Refusal("game.unknown", typed=text[:60])
        write_later(step, lambda store: store.people.choose(context.address, named.id))
        step.turn_to(named)
        step.answer(phrase("game.picked", game=labels(context, [named])[0]))
        return
    games = list(zip(shown, labels(context, shown), strict=True))
    running = [each.id for each in shown if each.phase is not Phase.OVER]
    current = context.store.people.chosen_at(context.address) or (
        "" if running[1:] else shown[0].id
    )
    rows = (phrase("game.current" if g.id == current else "game.other", game=n) for g, n in games)
    choices = [Choice(label, "/game", arguments=each.id) for each, label in games]
    step.answer(lines(phrase("game.heading"), *rows), choices)


def campaign_named(context: RequestContext, text: str) -> Campaign | None:
    """By its id, its title or a room. Of several that fit, the only one that is still running."""
    assert context.sender
    key, store, fitting = name_key(text[:300]), context.store, list[Campaign]()
    for each in context.campaigns_of(context.sender.account):
        rooms = [] if each.solo else [room.name for room in store.rooms.of(each.id)]
        title = plain(context.language.present(title_of(store, each)))
        if key == (each.id,):
            return each
        fitting += [each] if key in map(name_key, [title, *rooms]) else []
    fitting = [each for each in fitting if each.phase is not Phase.OVER] or fitting
    return fitting[0] if len(fitting) == 1 else None


def labels(context: RequestContext, campaigns: Sequence[Campaign]) -> list[Words]:
    """Anyone can copy a title, so each has its room too, and its id if that is not enough."""
    names = [_name(context, each) for each in campaigns]
    keys = [name_key(plain(context.language.present(name))) for name in names]
    counts = Counter(keys)
    return [
        phrase(
            "game.label",
            name=joined([name, each.id if counts[key] > 1 else ""]),
            phase=phrase(f"phase.{each.phase}", session=each.session),
        )
        for each, name, key in zip(campaigns, names, keys, strict=True)
    ]


def _name(context: RequestContext, campaign: Campaign) -> Words:
    rooms = context.store.rooms.of(campaign.id)
    place = phrase("private.solo") if campaign.solo else isolated(rooms[0].name) if rooms else ""
    parts = (brief(each, _LONGEST_NAME) for each in (isolated(campaign.title), place) if each)
    return joined(parts) or campaign.id
