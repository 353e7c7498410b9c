"""Gathers all that a step told into one reply for each place that may hear it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct, structs

from sd_core.api import (
    Audience,
    Choice,
    DiaryWritten,
    Died,
    Imperilled,
    Narrated,
    RiskTaken,
    ShelterSought,
    Use,
    Words,
    joined,
    lines,
    mention,
    phrase,
    small_print,
    story,
    who_acts,
)
from sd_core.api.events import Whispered
from sd_core.api.pictures import Picture
from sd_core.api.telling import Report
from sd_core.api.words import as_part, as_words, rule_term
from sd_core.engine.step.draft import Draft
from sd_core.engine.step.output import Emission
from sd_core.text.spans import Part

MOST_CHOICES = 20


class Option(Struct, frozen=True, omit_defaults=True):
    """A choice as it is stored."""

    label: Words
    command: str
    owner: str = ""
    """An account."""
    use: Use = Use.ONCE
    asks: Words = ""
    arguments: Words = ""
    routine: bool = False
    optional: bool = False
    """It follows a roll, and the game goes on without it."""
    main: bool = False
    danger: bool = False
    vote: Words = ""

    @property
    def is_for_all(self) -> bool:
        return self.use is Use.EACH and not self.owner


class Offer(Struct, eq=False):
    """Choices that are used up together, in every reply that carries them."""

    options: list[Option]
    topic: str = ""
    confirms: bool = False
    waiting: int = 0
    """The number of the message that waits for it to be answered."""


class Blow(Struct):
    """A result, and mentions of the players whose survivors it struck."""

    news: Words
    players: Words


class Reply(Struct):
    """All that one step says in one place."""

    words: Words
    offers: list[Offer] = []
    completes: str = ""
    """The command that an answer to this message completes."""
    only_choices: bool = False
    """It holds no news. For someone who cannot be reached, only the latest such reply waits."""
    secret: bool = False
    pictures: list[Picture] = []
    repeats: bool = False
    """It has the sender's own words, so it must follow an edit or a deletion of them."""


class Replies(Struct):
    """One step's replies."""

    here: Reply | None = None
    """For the room or private chat that the command came from."""
    table: Reply | None = None
    """For the campaign's other rooms."""
    private: dict[str, Reply] = {}
    """By account."""
    blows: list[Blow] = []
    """Those that the whole table was told of."""


_Part = tuple[Emission, list[Offer]]


def compose(draft: Draft, *, refused: bool = False) -> Replies:
    parts = [(each, _offers(draft, each)) for each in _with_secret_offers(draft)]
    public = [part for part in parts if _is_public(part[0])]
    shows_footer = any(each.report for each, _ in (public if draft.private else parts))
    shows_footer &= not (draft.reads_until or refused)
    footer = _footer(draft) if shows_footer else ""
    replies = Replies(table=_reply(public, footer, elsewhere=True), blows=_blows(draft, public))
    if draft.effects.files and not draft.by_rule:
        last = draft.effects.files[-1]
        draft.effects.files[-1] = structs.replace(last, caption=with_footer(draft, last.caption))
    replies.private = dict(_private_replies(draft, parts))
    if not draft.sender:
        return replies
    reader = draft.player if draft.private else None
    heard = [
        (_as_heard_by_its_sender(draft, each), offers)
        for each, offers in parts
        if not each.audience or _is_public(each) or each.audience.is_for(reader, draft.campaign)
    ]
    if draft.context.reactions and not draft.private and any(_is_echo(each) for each, _ in heard):
        rest = _reply([part for part in heard if not _is_echo(part[0])], footer)
        # The ZM's posts in a forum game end with the footer. A player's speech needs none.
        is_narration = any(isinstance(each, Narrated) for each in draft.events)
        replies.here = rest or (Reply(footer) if footer and is_narration else None)
        draft.effects.acknowledged = not replies.here
    else:
        replies.here = _reply(heard, footer)
    return replies


def with_footer(draft: Draft, words: Words) -> Words:
    """For an answer that is sent without being composed."""
    return words if draft.private or draft.reads_until else lines(words, _footer(draft))


def _as_heard_by_its_sender(draft: Draft, emission: Emission) -> Emission:
    """A picture is not sent back to where it came from, unless a room gets the words again."""
    report, context = emission.report, draft.context
    if not (emission.event and report and report.picture) or (report.echo and not draft.private):
        return emission
    if not (context.attached or context.replied_attached):
        return emission
    return structs.replace(emission, report=structs.replace(report, picture=None))


def _is_public(emission: Emission) -> bool:
    return bool(emission.audience and emission.audience.public)


def _blows(draft: Draft, public: Sequence[_Part]) -> list[Blow]:
    blows = []
    for report in (each.report for each, _ in public if each.report):
        owners = (draft.campaign.owner(each) for each in report.struck if each.player)
        if present := [mention(each) for each in owners if not (each.away or each.is_out)]:
            blows.append(Blow(report.result, joined(present)))
    return blows


def _is_echo(emission: Emission) -> bool:
    return bool(emission.report and emission.report.echo)


def _footer(draft: Draft) -> Words:
    rules = draft.rules
    footer = as_part(Part.FOOTER, (draft.campaign.id and rules.hook.footer(step=draft)) or "")
    if missing := [rule_term(name) for name in rules.missing]:
        notice = phrase("rules.missing", rule=missing[0], rules=joined(missing, ", "))
        footer = lines(notice, footer)
    return draft.checked(footer)


def _private_replies(draft: Draft, parts: Sequence[_Part]) -> Iterator[tuple[str, Reply]]:
    """What each account hears in private, unless that is where the command came from."""
    campaign, sender = draft.campaign, draft.sender
    secrets = [(part, to) for part in parts if (to := part[0].audience) and not to.public]
    for player in campaign.players if secrets else ():
        if player.is_out or (sender and draft.private and player.account == sender.account):
            continue
        own = [part for part, audience in secrets if audience.is_for(player, campaign)]
        if reply := _reply(own, ""):
            reply.only_choices = not any(each.event for each, _ in own) and bool(reply.offers)
            yield player.account, reply


def _with_secret_offers(draft: Draft) -> list[Emission]:
    """Moves the choices that only the ZM may see to their private chat."""
    emissions: list[Emission] = []
    headline: Words = ""
    for each in draft.emissions:
        if each.silent:
            continue
        if draft.campaign.has_zm and (moved := _for_the_zm_alone(draft, each)):
            ask = Report(lines("" if draft.private else headline, phrase("offer.your_call")))
            left = [choice for choice in each.choices if choice not in moved]
            emissions += [structs.replace(each, choices=left), Emission(Audience(), ask, moved)]
        else:
            emissions.append(each)
        headline = headline or (each.report.result if each.event and each.report else "")
    return emissions


def _for_the_zm_alone(draft: Draft, emission: Emission) -> list[Choice]:
    """A whole set that has a secret choice, or what the ZM may do about a secret risk."""
    if any(choice.secret for choice in emission.choices):
        return emission.choices
    choices = emission.choices if draft.confidants and not _is_public(emission) else []
    # The roller may take an amendment too.
    return [each for each in choices if draft.is_for_zm(each) and each.command != "/amend"]


def _offers(draft: Draft, emission: Emission) -> list[Offer]:
    choices = [choice for choice in emission.choices if _has_a_taker(draft, choice)]
    optional = isinstance(emission.event, RiskTaken | ShelterSought | Imperilled)
    return [
        Offer([_option(choice, optional=optional) for choice in group][:MOST_CHOICES], topic)
        for (topic, _), group in groupby(choices, lambda c: (c.topic, _use(c) is Use.EACH))
    ]


def _has_a_taker(draft: Draft, choice: Choice) -> bool:
    if draft.campaign.has_zm or not draft.campaign.id:
        return True
    return not draft.is_for_zm(choice) and (not choice.owner or bool(choice.owner.account))


def _option(choice: Choice, *, optional: bool) -> Option:
    return Option(
        joined([choice.label, small_print(choice.terms)]),
        choice.command,
        choice.owner.account if choice.owner else "",
        _use(choice),
        choice.asks,
        as_words(choice.arguments),
        choice.routine,
        optional or choice.routine,
        choice.main,
        choice.danger,
        choice.vote,
    )


def _use(choice: Choice) -> Use:
    return Use.EACH if choice.vote else choice.use


def _reply(parts: Sequence[_Part], footer: Words, *, elsewhere: bool = False) -> Reply | None:
    """The results in order, then who acts next, then the footer."""
    results: list[Words] = []
    prompts: list[Words] = []
    for emission, _ in parts:
        if report := emission.report:
            results += (
                _result(emission, report),
                report.elsewhere if elsewhere else "",
                report.detail,
            )
            if report.next not in prompts:
                prompts.append(report.next)
    if not any(results):
        return None
    # What the dead may do must not push the living's choices off their usual numbers.
    in_order = sorted(parts, key=lambda part: isinstance(part[0].event, Died))
    return Reply(
        lines(*results, *map(who_acts, prompts), footer),
        _arranged([offer for _, offers in in_order for offer in offers]),
        secret=any(each.event and not _is_public(each) for each, _ in parts),
        pictures=[each.report.picture for each, _ in parts if each.report and each.report.picture],
        repeats=any(_repeats(each, elsewhere=elsewhere) for each, _ in parts),
    )


def _repeats(emission: Emission, *, elsewhere: bool) -> bool:
    is_a_page = isinstance(emission.event, DiaryWritten) and not emission.event.sealed
    return _is_echo(emission) or isinstance(emission.event, Whispered) or (is_a_page and elsewhere)


def _result(emission: Emission, report: Report) -> Words:
    if isinstance(emission.event, Narrated):
        return story(report.result)
    return as_part(Part.RESULT, report.result) if emission.event else report.result


def _arranged(offers: Sequence[Offer]) -> list[Offer]:
    """No offer twice, those open to all last, and no more choices than a message holds."""
    kept: list[Offer] = []
    for offer in sorted(offers, key=lambda offer: offer.options[0].is_for_all):
        room = MOST_CHOICES - sum(len(each.options) for each in kept)
        if len(offer.options) <= room and all(_lines(offer) != _lines(each) for each in kept):
            kept.append(offer)
    return kept


def _lines(offer: Offer) -> list[tuple[str, Words, str]]:
    return [(option.command, option.arguments, option.owner) for option in offer.options]
