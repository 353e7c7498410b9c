"""What a player may do and read once they are out: kicked, or gone from all of the rooms.

They cannot reach the table, and the past ends for them where they left. Their own words are still
theirs to strike.
"""

from collections.abc import Iterable

from msgspec import structs

from sd_core.api import Campaign, Entry, Phase, Player, Refusal, Status, Survivor
from sd_core.api.model import Tally
from sd_core.api.words import texts_in


def note_who_is_out(campaign: Campaign, step: int) -> None:
    """Whoever goes out in this step may read up to the one before."""
    for player in campaign.players:
        player.reads_until = (player.reads_until or step - 1) if player.is_out else 0


def shut_out(player: Player) -> Refusal:
    return Refusal("out.kicked" if player.kicked else "out.gone")


def as_last_seen(campaign: Campaign, reader: Player, history: Iterable[Entry]) -> Campaign:
    """A copy that shows nothing of what came after the reader left. `history` is in any order."""
    seen = sorted(
        (entry for entry in history if entry.step <= reader.reads_until and not entry.void),
        key=lambda entry: (entry.step, entry.id),
    )
    arrived, died = (
        {entry.fields["survivor"] for entry in seen if entry.kind == kind}
        for kind in ("Joined", "Died")
    )
    told = {text for entry in seen if entry.audience.public for text in _truths_in(entry)}
    tally = seen[-1].tally if seen else Tally(1, 1, 0, None)
    ended = any(entry.kind == "CampaignEnded" for entry in seen)

    def then(survivor: Survivor) -> Survivor:
        is_known = ended or survivor.id in died or survivor.player == reader.id
        return survivor if is_known else structs.replace(survivor, status=Status.ALIVE)

    return structs.replace(
        campaign,
        phase=campaign.phase if ended else Phase.BETWEEN,
        session=sum(entry.kind == "SessionBegan" for entry in seen),
        day=tally.day,
        clock=tally.clock,
        supplies=tally.supplies,
        sanctuary=None,
        attack=None,
        survivors=[then(each) for each in campaign.survivors if each.id in arrived],
        deaths=[each for each in campaign.deaths if each in died],
        truths=[each for each in campaign.truths if each.text in told and each.author in arrived],
        revealed=[],
        slots={},
    )


def _truths_in(entry: Entry) -> Iterable[str]:
    return (*texts_in(entry.retold), entry.fields.get("truth") or "")
