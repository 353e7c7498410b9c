"""`/recap`: what happened while the asker was not looking, in one message.

To fit, it drops rolls first, and then the oldest of the other lines. It never drops a death, a
breach, an arrival or a truth. If even those are too many, it lists them by kind.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, takewhile

from sd_core.api import (
    Breached,
    Campaign,
    Died,
    Entry,
    Joined,
    Step,
    When,
    Who,
    Words,
    brief,
    command,
    joined,
    lines,
    listed,
    phrase,
    plain,
)
from sd_core.api.moves.truths import retold_now
from sd_core.api.spoilers import covered
from sd_core.rules.table.whispers import hand_over_missed
from sd_core.rules.writing.truths import TruthRecorded

_VITAL = (Died, Breached, Joined, TruthRecorded)
_NO_NEWS = ("SealedPage", "Introduced", "Portrayed")
_MOST_READ, _MOST_TEXT_READ = 600, 300_000
"""Entries and characters. Further back only vital entries are read, so that no room must wait."""
_MOST_LINES, _MOST_VITAL_LINES = 20, 36
_LONGEST_LINE = 150
_SIZE = 3000
"""Characters for the lines. With the headings, that fits one message on every platform."""


@command("recap", who=Who.ANYONE, when=When.CAMPAIGN, only_reads=lambda *_: True)
def recap(step: Step, text: str) -> None:
    if step.private:
        hand_over_missed(step)
    asker = step.player.id if step.player else 0
    news, is_whole = _news(step, until=lambda entry: _is_act_of(asker, entry))
    heading = phrase("recap.since" if news else "recap.last_day")
    if not news:
        news, is_whole = _news(step, until=lambda entry: entry.tally.day != step.campaign.day)
    if not news:
        step.answer(phrase("recap.nothing"))
        return
    vital = [entry for entry in news if _is_vital(entry)]
    others = [entry for entry in news if not _is_vital(entry) and entry.kind != "Ticked"]
    # The sort is stable, so among the rolls and among the rest the newest stay first.
    others.sort(key=_is_roll)
    room = max(_MOST_LINES - len(vital), 0)
    if len(vital) > _MOST_VITAL_LINES:
        body = _by_kind(step, vital[::-1])
    else:
        chosen = {entry.id for entry in (*vital, *others[:room])}
        body = _by_day([entry for entry in news if entry.id in chosen][::-1], step.campaign)
    left_out = _left_out(others[room:]) if is_whole else phrase("recap.left_out.much")
    step.answer(lines(heading, body, left_out))


def _news(step: Step, until: Callable[[Entry], bool]) -> tuple[list[Entry], bool]:
    """Newest first, and whether that is all of it."""
    news, size = list[Entry](), 0
    for count, entry in enumerate(step.history()):
        if _is_news(entry, step.campaign):
            if until(entry):
                break
            news.append(entry)
        size += len(plain(entry.result))
        if count >= _MOST_READ or size > _MOST_TEXT_READ:
            return [*news, *_vital_before(step, entry, until)], False
    return news, True


def _vital_before(step: Step, last: Entry, until: Callable[[Entry], bool]) -> Iterator[Entry]:
    """An index finds these, and the asker's latest words, which stand in for their last act."""
    since = next((each.step for each in step.own_words() if until(each)), 0)
    older = (e for e in step.history(*_VITAL) if e.id < last.id and _is_news(e, step.campaign))
    return takewhile(lambda entry: entry.step > since and not until(entry), older)


def _is_news(entry: Entry, campaign: Campaign) -> bool:
    """Bookkeeping and notes are not. A sealed page has a public entry too."""
    if entry.kind in _NO_NEWS or entry.audience.strict or entry.fields.get("aside"):
        return False
    return bool(retold_now(entry, campaign))


def _is_act_of(player: int, entry: Entry) -> bool:
    author = entry.fields.get("player") if entry.kind == "Narrated" else None
    return (author or entry.actor) == player


def _is_vital(entry: Entry) -> bool:
    is_of_kind = any(entry.kind == kind.__name__ for kind in _VITAL)
    return is_of_kind or bool(_truth_of_release_1(entry))


def _truth_of_release_1(entry: Entry) -> str:
    """Release 1 kept a truth in its page's entry."""
    return (entry.kind == "DiaryWritten" and not entry.words and entry.fields["truth"]) or ""


def _is_roll(entry: Entry) -> bool:
    return bool(entry.dice) or entry.kind == "RiskTaken"


def _by_day(entries: Sequence[Entry], campaign: Campaign) -> Words:
    longest = min(_LONGEST_LINE, _SIZE // (len(entries) or 1))
    days = [
        lines(phrase("recap.day", day=day), *(_line(entry, campaign, longest) for entry in its))
        for day, its in groupby(entries, lambda entry: entry.tally.day)
    ]
    has_today = entries and entries[-1].tally.day == campaign.day
    return lines(*days, "" if has_today else phrase("recap.today", day=campaign.day))


def _line(entry: Entry, campaign: Campaign, longest: int) -> Words:
    words = retold_now(entry, campaign)
    if _truth_of_release_1(entry):
        words = joined([words, covered(_truth_of_release_1(entry), entry.spoilers)], " ")
    return joined(["• ", entry.marked(brief(words, longest))], "")


def _by_kind(step: Step, vital: Sequence[Entry]) -> Words:
    campaign = step.campaign
    kinds: dict[str, list[Entry]] = defaultdict(list)
    for entry in vital:
        kinds[entry.kind].append(entry)
    arrived, died = (
        [campaign.survivor(entry.fields["survivor"]) for entry in kinds[kind]]
        for kind in ("Joined", "Died")
    )
    days = [str(day) for day in dict.fromkeys(entry.tally.day for entry in kinds["Breached"])]
    truths = len(kinds["TruthRecorded"]) + len(kinds["DiaryWritten"])
    return lines(
        phrase("recap.arrived", names=listed(arrived)) if arrived else "",
        phrase("recap.died", names=listed(died)) if died else "",
        phrase("recap.breaches", days=listed(days)) if days else "",
        phrase("recap.truths", count=truths) if truths else "",
    )


def _left_out(dropped: Sequence[Entry]) -> Words:
    rolls = sum(map(_is_roll, dropped))
    others = len(dropped) - rolls
    if not dropped:
        return ""
    key = "both" if rolls and others else "rolls" if rolls else "others"
    return phrase(f"recap.left_out.{key}", rolls=rolls, others=others)
