"""Nothing said in a room may depend on a secret infection, until its survivor turns."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sd_core.api import (
    TABLE,
    Audience,
    Bitten,
    Choice,
    Event,
    Imperilled,
    Refusal,
    Report,
    SessionBegan,
    Slot,
    Status,
    Step,
    Survivor,
    Use,
    When,
    Who,
    Words,
    command,
    die,
    hookimpl,
    listed,
    load_wording,
    phrase,
    privately,
    require_alive,
    spend_rank,
)


@dataclass
class Infections:
    open: list[int] = field(default_factory=list)
    secret: list[int] = field(default_factory=list)

    def __contains__(self, survivor: Survivor) -> bool:
        return survivor.id in (*self.open, *self.secret)

    def end(self, survivor: Survivor) -> None:
        self.open = [each for each in self.open if each != survivor.id]
        self.secret = [each for each in self.secret if each != survivor.id]


INFECTIONS = Slot("infection", Infections)
_FATE = load_wording(__file__)["infection.fate"]
"""It is stored, so it is the same in every language. The book translates it."""


@command("infect", "NAME", who=Who.ZM, examples=["/infect Rex"])
def infect(step: Step, text: str) -> None:
    healthy = (s for s in step.campaign.living() if not _known_infected(step, s))
    survivor, _ = step.survivor(text, "/infect", healthy)
    require_alive(survivor)
    if _known_infected(step, survivor):
        step.answer(phrase("infection.already", name=survivor))
    elif step.private:
        step.slot(INFECTIONS).secret.append(survivor.id)
        hush = phrase("infection.hush", name=survivor)
        step.announce(
            Report(phrase("infection.secret", name=survivor), next=hush),
            to=_in_the_know(step, survivor),
        )
    else:
        _infect_openly(step, survivor)


@command("cure", "NAME", who=Who.ZM, examples=["/cure Rex"])
def cure(step: Step, text: str) -> None:
    survivor, _ = step.survivor(text, "/cure", _known_cases(step))
    require_alive(survivor)
    infections, cured = step.slot(INFECTIONS), phrase("infection.cured", name=survivor)
    if survivor.id in infections.open:
        step.announce(cured, to=TABLE)
    else:
        if not _known_infected(step, survivor):
            step.answer(phrase("infection.no_sign", name=survivor))
        if survivor in infections:
            step.announce(cured, to=_in_the_know(step, survivor))
    infections.end(survivor)


@command("turn", "NAME", who=Who.ZM, when=When.SESSION, examples=["/turn June"])
def turn(step: Step, text: str) -> None:
    survivor, _ = step.survivor(text, "/turn", _known_cases(step))
    require_alive(survivor)
    # The cost and the question come before the check, so that they do not give a secret away.
    spend_rank(step)
    step.confirm(
        phrase("infection.turn_question", name=survivor),
        phrase("infection.turn_yes", name=survivor),
    )
    if survivor not in step.slot(INFECTIONS):
        raise Refusal("infection.cannot_turn", name=survivor)
    step.slot(INFECTIONS).end(survivor)
    step.reveal(_secret(survivor))
    step.campaign.complication = True
    report = Report(
        phrase("infection.turned", name=survivor),
        next=step.for_zm("infection.turned_next"),
    )
    die(step, survivor, report, _FATE, turned=True)


@hookimpl
def react(step: Step, event: Event) -> None:
    if isinstance(event, Bitten) and event.survivor not in step.slot(INFECTIONS).open:
        _infect_openly(step, step.campaign.survivor(event.survivor))
    elif isinstance(event, SessionBegan) and event.last:
        secret = step.slot(INFECTIONS).secret
        if carriers := [each for each in step.campaign.living() if each.id in secret]:
            step.answer(phrase("infection.last_chance", names=listed(carriers)), to=Audience())


@hookimpl
def offers(step: Step, event: Event) -> Iterator[Choice]:
    if isinstance(event, Imperilled):
        survivor = step.campaign.survivor(event.survivor)
        label = phrase("infection.offer", name=survivor)
        yield Choice(label, "/infect", secret=True, arguments=survivor)


@hookimpl
def panel(step: Step) -> Iterator[Choice]:
    if step.is_zm and step.campaign.in_session:
        label = "infection.secretly" if step.private else "infection.openly"
        yield Choice(phrase(label), "/infect", step.player, Use.EACH)
        for name in ("turn", "cure") if _known_cases(step) else ():
            yield Choice(phrase(f"infection.{name}"), f"/{name}", step.player, Use.EACH)


@hookimpl
def sheet_notes(step: Step, survivor: Survivor) -> Words | None:
    return phrase("infection.note") if _known_infected(step, survivor) else None


@hookimpl
def status_lines(step: Step) -> Words | None:
    cases = _known_cases(step)
    return phrase("infection.cases", names=listed(cases)) if cases else None


@hookimpl
def traits(step: Step, survivor: Survivor) -> list[str]:
    return ["infected"] if _is_infected(step, survivor) else []


@hookimpl
def survivor_state(step: Step, survivor: Survivor) -> dict[str, bool]:
    return {"infected": _is_infected(step, survivor)}


def _infect_openly(step: Step, survivor: Survivor) -> None:
    infections = step.slot(INFECTIONS)
    infections.end(survivor)
    infections.open.append(survivor.id)
    step.announce(Report(phrase("infection.open", name=survivor), struck=[survivor]), to=TABLE)


def _is_infected(step: Step, survivor: Survivor) -> bool:
    return survivor in step.slot(INFECTIONS) and survivor.status not in (Status.DEAD, Status.ZOMBIE)


def _known_infected(step: Step, survivor: Survivor) -> bool:
    """As far as may be shown where the command was sent."""
    in_the_know = step.private and (step.is_zm or step.owns(survivor))
    is_open = survivor.id in step.slot(INFECTIONS).open
    return _is_infected(step, survivor) and (is_open or in_the_know)


def _known_cases(step: Step) -> list[Survivor]:
    return [survivor for survivor in step.campaign.living() if _known_infected(step, survivor)]


def _secret(survivor: Survivor) -> str:
    return f"infection.{survivor.id}"


def _in_the_know(step: Step, survivor: Survivor) -> Audience:
    return privately(step.campaign.owner(survivor), secret=_secret(survivor))
