"""Gathers all that a step told into one reply for each place that may hear it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct, structs

from sd_core.api import Audience, Choice, Use, Words, lines, phrase
from sd_core.api.words import clipped
from sd_core.engine.draft import Draft, Told, Worded
from sd_core.engine.scene import Scene
from sd_core.text import Text, plain, stacked

MOST_CHOICES = 20
_LONGEST_LABEL = 48


class Option(Struct, frozen=True, omit_defaults=True):
    """A choice in words, fit to be stored."""

    label: str
    command: str
    owner: str = ""
    """An account."""
    use: Use = Use.ONCE
    asks: Text = ()

    @property
    def is_for_all(self) -> bool:
        return self.use is Use.EACH and not self.owner


class Offer(Struct, eq=False):
    """Choices that are used up together. Replies that share an offer share its fate."""

    options: list[Option]
    topic: str = ""
    confirms: bool = False


class Reply(Struct):
    text: Text
    offers: list[Offer] = []
    completes: str = ""
    """The command that a reply to this message completes."""
    fleeting: bool = False
    """It holds choices and no news, so only the latest waits for someone out of reach."""


class Replies(Struct):
    here: Reply | None = None
    """For the room or private chat that the command came from."""
    table: Reply | None = None
    """For the campaign's other rooms."""
    private: dict[str, Reply] = {}
    """By account."""


_Part = tuple[Told, list[Offer]]


def compose(draft: Draft[Scene]) -> Replies:
    parts = [(told, _offers(draft, told.choices)) for told in _with_secret_offers(draft)]
    public = [part for part in parts if part[0].audience and part[0].audience.public]
    footer = _footer(draft) if public or not draft.private else ()
    replies = Replies(table=_reply(public, footer, elsewhere=True))
    if len(public) < len(parts):
        replies.private = dict(_asides(draft, parts))
    if not draft.sender:
        return replies
    reader = draft.player.id if draft.private and draft.player else 0
    heard = [
        (told, offers)
        for told, offers in parts
        if not told.audience
        or told.audience.public
        or _is_for(told.audience, reader, draft.campaign.zm)
    ]
    differs = heard != public or any(t.report and t.report.elsewhere for t, _ in public)
    same = structs.replace(replies.table) if replies.table and not differs else None
    replies.here = same or _reply(heard, footer)
    return replies


def with_footer(draft: Draft[Scene], text: Text) -> Text:
    """For an answer that is sent without being composed."""
    return text if draft.private else stacked(text, _footer(draft))


def _footer(draft: Draft[Scene]) -> Text:
    rules = draft.rules
    footer: Words = (draft.campaign.id and rules.hook.footer(step=draft)) or ""
    if missing := rules.missing:
        footer = lines(phrase("rules.missing", rule=missing[0], rules=", ".join(missing)), footer)
    return draft.scene.library.present(footer)


def _asides(draft: Draft[Scene], parts: Sequence[_Part]) -> Iterator[tuple[str, Reply]]:
    """What each account hears in private, unless that is where the command came from."""
    campaign, sender = draft.campaign, draft.sender
    for player in campaign.players:
        if sender and draft.private and player.account == sender.account:
            continue
        own = [part for part in parts if _is_for(part[0].audience, player.id, campaign.zm)]
        if own and (reply := _reply(own, ())):
            reply.fleeting = not any(told.event for told, _ in own) and bool(reply.offers)
            yield player.account, reply


def _is_for(audience: Audience | None, player: int, zm: int) -> bool:
    return bool(audience and player and not audience.public and player in (zm, *audience.players))


def _with_secret_offers(draft: Draft[Scene]) -> list[Told]:
    """Moves each set of choices that has a secret one to the ZM's private chat."""
    told: list[Told] = []
    headline: Text = ()
    for each in draft.told:
        if any(choice.secret for choice in each.choices):
            your_call = draft.scene.library.present(phrase("offer.your_call"))
            ask = Worded(stacked(() if draft.private else headline, your_call))
            told += [
                Told(each.audience, each.report, [], each.event),
                Told(Audience(), ask, each.choices),
            ]
        else:
            told.append(each)
        headline = headline or (each.report.result if each.event and each.report else ())
    return told


def _offers(draft: Draft[Scene], choices: Sequence[Choice]) -> list[Offer]:
    present = draft.scene.library.present
    return [
        Offer(
            [
                Option(
                    clipped(plain(present(choice.label)), _LONGEST_LABEL),
                    choice.command,
                    choice.owner.account if choice.owner else "",
                    choice.use,
                    present(choice.asks),
                )
                for choice in group
            ][:MOST_CHOICES],
            topic,
        )
        for (topic, _), group in groupby(choices, lambda c: (c.topic, c.use is Use.EACH))
    ]


def _reply(parts: Sequence[_Part], footer: Text, *, elsewhere: bool = False) -> Reply | None:
    """The results in order, then who acts next, then the footer."""
    results: list[Text] = []
    prompts: list[Text] = []
    for told, _ in parts:
        if report := told.report:
            results += report.result, report.elsewhere if elsewhere else (), report.detail
            if report.next not in prompts:
                prompts.append(report.next)
    if not any(results):
        return None
    offered = [offer for _, offers in parts for offer in offers]
    return Reply(stacked(*results, *prompts, footer), _arranged(offered))


def _arranged(offers: Sequence[Offer]) -> list[Offer]:
    """No offer twice, those open to all last, and no more choices than a message holds."""
    if len(offers) < 2:
        return list(offers)
    kept: list[Offer] = []
    for offer in sorted(offers, key=lambda offer: offer.options[0].is_for_all):
        room = MOST_CHOICES - sum(len(each.options) for each in kept)
        if len(offer.options) <= room and all(offer.options != each.options for each in kept):
            kept.append(offer)
    return kept
