"""Summaries as text: a column for each, and a bar beside each figure."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from sd_core.simulation.audit import FLAWS
from sd_core.simulation.figures import Figure, Summary, Told

_LABEL, _COLUMN, _BAR = 16, 29, 14
_EIGHTHS = " ▏▎▍▌▋▊▉"
_MOST_FAULTS = 3
_TOLD = {
    "rescued": ("rescued", True),
    "own scenes": ("own_scenes", True),
    "unlocked": ("unlocked", False),
    "answers back": ("came_back", False),
    "equal odds": ("even_odds", True),
    "all decide": ("decisions_by_all", False),
    "longest idle": ("longest_idle", False),
}

_Rows = Callable[[Summary], Mapping[Any, Figure]]


def report(summaries: Sequence[Summary]) -> str:
    """The sets of rules stand side by side, once for each kind of player."""
    lines = []
    rulesets = list(dict.fromkeys(each.rules for each in summaries))
    for letter, rules in zip("AB", rulesets, strict=False):
        lines.append(f"{letter}: {', '.join(rules)}")
    first = summaries[0]
    lines.append(
        f"{first.games} games a column, with a party of {first.party}. ± is a 95% interval."
    )
    for player in dict.fromkeys(each.player for each in summaries):
        columns = [each for each in summaries if each.player == player]
        lines += ["", _row(f"{player.upper()} PLAY", ["A", "B"][: len(columns)]), *_table(columns)]
        lines += _fired(columns)
    return "\n".join([*lines, *_faults(summaries)])


def _table(columns: Sequence[Summary]) -> Iterator[str]:
    def rescued(summary: Summary) -> dict[str, Figure]:
        return {"all": summary.rescued, **summary.rescued_by_type}

    yield from _section("Rescued", columns, rescued, share=True, longest=1)
    yield from _section("Deaths", columns, lambda each: each.deaths_by_day, share=True)
    yield from _section("Clock", columns, lambda each: each.clock_by_day, share=False)
    yield from _section("Supplies", columns, lambda each: each.supplies_by_day, share=False)
    yield _row("Scenes", [_figure(each.scenes, share=False) for each in columns])
    yield _row("Shared scenes", [_figure(each.shared_scenes, share=True) for each in columns])
    for number in columns[0].seen_before:
        seen = (each.seen_before.get(number) for each in columns)
        yield _row(f"Seen, game {number}", [_figure(e, share=True) if e else "" for e in seen])
    for story in dict.fromkeys(story for each in columns for story in each.stories):
        yield from _story(story, [each.stories.get(story) for each in columns])
    for kind in FLAWS:
        yield _row(f"Wrong {kind}", [f"{len(each.flaws[kind]):4}" for each in columns])
    yield _row("Stalled", [f"{each.stalled:4}" for each in columns])
    yield _row("A rule failed", [f"{each.failed:4}" for each in columns])


def _fired(columns: Sequence[Summary]) -> Iterator[str]:
    for letter, summary in zip("AB", columns, strict=False):
        for rule, parts in summary.fired.items():
            yield f"{rule}, in {letter}"
            for part, fired in parts.items():
                each_game, share = fired.times / summary.games, fired.games / summary.games
                often = f"fired {each_game:.2f} times a game, in {share:.0%} of games"
                yield f"  {part:<{_LABEL + 4}} {often if fired.times else 'never fired'}"


def _story(name: str, columns: Sequence[Told | None]) -> Iterator[str]:
    yield name
    for label, (field, share) in _TOLD.items():
        cells = [_figure(getattr(each, field), share=share) if each else "" for each in columns]
        yield _row(f"  {label}", cells)
    for ending in dict.fromkeys(name for each in columns if each for name in each.endings):
        shares = (each and each.endings.get(ending) for each in columns)
        yield _row(f"  end: {ending}", [_figure(e, share=True) if e else "" for e in shares])


def _section(
    title: str, columns: Sequence[Summary], rows_of: _Rows, *, share: bool, longest: float = 0
) -> Iterator[str]:
    tables = [rows_of(each) for each in columns]
    longest = longest or max((f.mean for table in tables for f in table.values()), default=0) or 1
    yield title
    for key in dict.fromkeys(key for table in tables for key in table):
        cells = [
            f"{_figure(table[key], share=share)} {_bar(table[key].mean / longest)}"
            if key in table
            else ""
            for table in tables
        ]
        yield _row(f"  day {key}" if isinstance(key, int) else f"  {key}", cells)


def _figure(figure: Figure, *, share: bool) -> str:
    margin = max(figure.high - figure.mean, figure.mean - figure.low)
    text = (
        f"{figure.mean:4.0%} ±{100 * margin:.0f}" if share else f"{figure.mean:4.1f} ±{margin:.1f}"
    )
    return text.ljust(10)


def _bar(share: float) -> str:
    whole, eighths = divmod(round(share * _BAR * 8), 8)
    return "█" * whole + _EIGHTHS[eighths]


def _row(label: str, cells: Sequence[str]) -> str:
    return (label.ljust(_LABEL) + "".join(cell.ljust(_COLUMN) for cell in cells)).rstrip()


def _faults(summaries: Sequence[Summary]) -> Iterator[str]:
    flaws = Counter(at for each in summaries for found in each.flaws.values() for at in found)
    yield from (f"# Wrong: {at}" for at, _ in flaws.most_common(_MOST_FAULTS))
    faults = {fault.what: fault for each in summaries for fault in each.faults}
    for fault in list(faults.values())[:_MOST_FAULTS]:
        yield f"\n# Fault: {' '.join(fault.what.split())}"
        yield "# To see it again, save these lines and run `shotgun-diaries play FILE`."
        yield fault.script.rstrip()
