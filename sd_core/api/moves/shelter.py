"""The search for a sanctuary, whoever ends up making it."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from sd_core.api.events import TABLE, ShelterSought
from sd_core.api.exploding import throw, ways_to_explode
from sd_core.api.model import HELPLESS, MAIN_GROUP, Outcome, Sanctuary, Survivor
from sd_core.api.moves.survival import name_narrator, require_present, show_rolls, within_ranks
from sd_core.api.reading.reader import tidy_name
from sd_core.api.risk import ways_to_hit
from sd_core.api.settings import COUNT_HELPLESS, SHELTER_TARGET
from sd_core.api.step import Step
from sd_core.api.telling import Refusal, Report
from sd_core.api.words import Words, lines, percent, phrase, small_print

_DICE_EACH = 4


def place_in(step: Step, text: str) -> str:
    """`the library` for `in the library`, since each phrase has its own preposition."""
    first, _, rest = text.strip().partition(" ")
    is_preposition = rest and first.islower() and step.vocabulary.means(first, "before_place")
    return tidy_name(rest if is_preposition else text)


def seeking_group(step: Step, *, looking: bool = True) -> int:
    """The group that the sender speaks for. Refuses if it is `looking` and may not."""
    campaign = step.campaign
    if looking and campaign.sanctuary:
        raise Refusal("shelter.already")
    if not step.is_zm:
        require_present(campaign, step.active())
        return step.active().group
    if not campaign.present(MAIN_GROUP):
        raise Refusal("shelter.nobody")
    return MAIN_GROUP


class Search(Struct, frozen=True):
    """More hits than heads make a sanctuary."""

    step: Step
    seekers: Sequence[Survivor]
    """Members of one group."""

    @property
    def rollers(self) -> list[Survivor]:
        return [survivor for survivor in self.seekers if survivor.type != HELPLESS]

    @property
    def heads(self) -> int:
        return len(self.seekers if self.step.setting(COUNT_HELPLESS) else self.rollers)

    @property
    def chance(self) -> Fraction:
        dice, hits_on = _DICE_EACH * len(self.rollers), self.step.setting(SHELTER_TARGET)
        needed, explode = self.heads + 1, self.step.rules.explode
        ways = ways_to_explode(dice, hits_on, needed) if explode else ways_to_hit(dice, hits_on)
        return Fraction(sum(ways[needed:]), sum(ways))

    @property
    def terms(self) -> Words:
        """`12 dice, 4 hits needed · hits on 6 · 13%`."""
        return phrase(
            "shelter.terms",
            dice=_DICE_EACH * len(self.rollers),
            needed=self.heads + 1,
            hits_on=show_hits_on(self.step.setting(SHELTER_TARGET)),
            chance=percent(self.chance),
        )

    def roll(self, name: str, *, failure: str = "shelter.failure") -> None:
        """Makes the search. `failure` is the phrase for one that fails."""
        step, campaign = self.step, self.step.campaign
        hits_on = step.setting(SHELTER_TARGET)
        explode = step.rules.explode
        rolls = [(s, list(throw(step.roll, _DICE_EACH, explode=explode))) for s in self.rollers]
        for survivor in self.rollers:
            survivor.has_rolled = True
        faces = tuple(face for _, each in rolls for face in each)
        hits = sum(face >= hits_on for face in faces)
        found = hits > self.heads
        if found:
            self._move_in(name, hits)
        report = Report(
            phrase(
                "shelter.success" if found else failure,
                place=name or phrase("shelter.somewhere"),
                hits=hits,
            ),
            lines(show_rolls(rolls, hits_on), small_print(self.terms)),
            step.for_zm("shelter.safe" if found else "shelter.narrate"),
        )
        event = ShelterSought(
            name=name,
            outcome=Outcome.SUCCESS if found else Outcome.FAILURE,
            seekers=tuple(survivor.id for survivor in self.seekers),
            faces=faces,
            hits_on=hits_on,
        )
        step.emit(event, report, to=TABLE)
        if not found:
            name_narrator(step, campaign.zombie_master)

    def _move_in(self, name: str, hits: int) -> None:
        campaign = self.step.campaign
        group, left_outside = self.seekers[0].group, campaign.new_group()
        for survivor in campaign.living():
            if survivor in self.seekers or (survivor.group == group and campaign.is_away(survivor)):
                survivor.group = MAIN_GROUP
            elif survivor.group == MAIN_GROUP:
                survivor.group = left_outside
        campaign.sanctuary = Sanctuary(name, hits)
        campaign.supplies = within_ranks(campaign.supplies + hits)


def show_hits_on(face: int) -> Words:
    return phrase("dice.hits_on_six") if face == 6 else phrase("dice.hits_on", face=face)
