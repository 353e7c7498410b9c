"""The game as John Wick's booklet has it."""

from sd_booklet import standing
from sd_core.api import (
    HELPLESS,
    Event,
    Joined,
    Pool,
    Risk,
    SessionBegan,
    Step,
    Survivor,
    Variant,
    gather_supplies,
    hookimpl,
    load_wording,
    phrase,
)

_PROTECTION_DICE = 2


class Booklet:
    @hookimpl
    def modify_pool(self, step: Step, risk: Risk, pool: Pool) -> None:
        if risk.survivor.type == HELPLESS:
            pool.barred = phrase("booklet.helpless")
        nearby = step.campaign.companions(risk.survivor)
        companions = [] if risk.has("alone") else risk.named("with") or nearby
        pool.add(len(companions), phrase("pool.companions", dice=len(companions)))
        wards = [ward for ward in risk.named("protect") if ward in nearby and ward.type == HELPLESS]
        if wards:
            reason = phrase("booklet.protecting", dice=_PROTECTION_DICE, name=wards[0])
            pool.add(_PROTECTION_DICE, reason)

    @hookimpl
    def react(self, step: Step, event: Event) -> None:
        campaign = step.campaign
        if isinstance(event, SessionBegan):
            if event.session == 1:
                gather_supplies(step, [s for s in campaign.present() if s.type != HELPLESS])
            for survivor in campaign.living():
                _give_credit(survivor)
        elif isinstance(event, Joined) and campaign.in_session:
            _give_credit(campaign.survivor(event.survivor))


def _give_credit(survivor: Survivor) -> None:
    """Credits do not add up. Those earned under other rules are kept."""
    survivor.credits = max(survivor.credits, 1)


@hookimpl
def variants() -> list[Variant]:
    return [
        Variant(
            name="booklet",
            about=phrase("booklet.about"),
            base=True,
            default=True,
            brings=["infection", "survivor-zombies"],
            wording=load_wording(__file__),
            commands=[standing.stand],
            hooks=[Booklet(), standing],
        )
    ]
