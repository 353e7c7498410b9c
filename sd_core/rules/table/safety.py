"""`/x` and `/lines`. Neither is a step or an entry, so nothing that is stored names the sender."""

from sd_core.api import (
    TABLE,
    Audience,
    Event,
    Halted,
    Paused,
    Phase,
    Refusal,
    Resumed,
    SessionBegan,
    Step,
    Words,
    brief,
    command,
    hookimpl,
    lines,
    phrase,
)
from sd_core.api.commands import Which
from sd_core.api.events import LineDrawn
from sd_core.api.moves.safety import SAFETY
from sd_core.rules.table.lists import number_to_remove, require_at_most
from sd_core.rules.time.sessions import RESUME
from sd_core.text.spelling import fold

_MOST_LINES, _LONGEST_LINE, _LONGEST_NOTE = 40, 200, 1000
_X_EACH, _LINES_EACH, _PERIOD = 3, 10, 600
"""How many of each one person may send in that many seconds."""


@command(
    "x",
    "[note]",
    aliases=["xcard"],
    which=Which.RUNNING,
    prose=True,
    acts=False,
    examples=["/x", "/x no drowning"],
)
def x_card(step: Step, text: str) -> None:
    campaign = step.campaign
    step.limit("x", _X_EACH, _PERIOD)
    step.skip_undo()
    was_playing = campaign.phase is Phase.PLAYING
    if campaign.in_session:
        campaign.phase, step.slot(SAFETY).halted = Phase.PAUSED, True
        step.answer(lines(phrase("x.asked"), phrase("x.stopped")), [RESUME], to=TABLE)
    else:
        step.answer(phrase("x.asked"), to=TABLE)
    if campaign.has_zm and not (step.private and step.is_zm):
        # The room may be muted, or the ZM busy in their private chat.
        step.answer(phrase("x.for_zm"), to=Audience())
    if text and campaign.has_zm:
        # A long note is cut and not refused: nothing may delay the stop.
        note = text if len(text) <= _LONGEST_NOTE else brief(text, _LONGEST_NOTE)
        step.answer(phrase("x.note", text=note), to=Audience())
        if len(text) > _LONGEST_NOTE:
            step.answer(phrase("x.note_cut", most=_LONGEST_NOTE))
    elif text:
        step.answer(phrase("x.note_dropped"))
    if step.private:
        step.answer(phrase("x.unnamed"))
    step.emit(Halted(), None, to=TABLE)
    if was_playing:
        step.emit(Paused(), None, to=TABLE)


@command(
    "lines",
    "[TEXT]",
    which=Which.RUNNING,
    acts=False,
    examples=["/lines", "/lines harm to animals", "/lines remove 1"],
)
def draw_a_line(step: Step, text: str) -> None:
    step.skip_undo()
    if not text:
        _show_lines(step)
    elif (number := number_to_remove(step, text)) is not None:
        _remove(step, number)
    else:
        _add(step, " ".join(text.split()))


def _add(step: Step, text: str) -> None:
    safety = step.slot(SAFETY)
    require_at_most(_LONGEST_LINE, text)
    if fold(text) in map(fold, safety.lines.values()):
        step.answer(phrase("lines.already"))
        return
    if len(safety.lines) >= _MOST_LINES:
        raise Refusal("lines.full", most=_MOST_LINES)
    step.limit("lines", _LINES_EACH, _PERIOD)
    safety.lines_drawn += 1
    safety.lines[safety.lines_drawn] = text
    step.answer(phrase("lines.added", text=text), to=TABLE)
    if step.private:
        step.answer(phrase("x.unnamed"))
    step.emit(LineDrawn(), None, to=TABLE)


def _remove(step: Step, number: int) -> None:
    if not (step.is_zm or step.is_host):
        raise Refusal("lines.not_yours")
    if not (text := step.slot(SAFETY).lines.pop(number, "")):
        raise Refusal("lines.unknown", number=number)
    step.answer(phrase("lines.removed", text=text), to=TABLE)


def _show_lines(step: Step) -> None:
    choices = [choice for each in step.rules.hook.line_choices(step=step) for choice in each]
    drawn = _listing(step)
    may_remove = drawn and (step.is_zm or step.is_host)
    step.answer(
        lines(drawn, phrase("lines.how"), phrase("lines.how_to_remove") if may_remove else ""),
        choices,
    )


def _listing(step: Step) -> Words:
    rows = [phrase("lines.row", number=n, text=text) for n, text in step.slot(SAFETY).lines.items()]
    return lines(phrase("lines.heading"), *rows) if rows else ""


@hookimpl
def react(step: Step, event: Event) -> None:
    if isinstance(event, Resumed | SessionBegan):
        step.slot(SAFETY).halted = False
    if isinstance(event, SessionBegan) and event.session == 1:
        step.answer(lines(_listing(step), "" if step.campaign.solo else phrase("x.how")), to=TABLE)


@hookimpl(tryfirst=True)
def after(step: Step) -> None:
    """`/undo` may go back to before an `/x`. The clock must stay stopped all the same."""
    if step.campaign.phase is Phase.PLAYING and step.slot(SAFETY).halted:
        step.campaign.phase = Phase.PAUSED
