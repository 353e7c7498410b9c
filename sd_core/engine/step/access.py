"""What a player may do and read once they are out: kicked, or gone from all of the rooms.

They cannot reach the table, and the past ends for them where they left. Their own words are still
theirs to strike.
"""

from collections.abc import Iterable

from msgspec import structs

from sd_core.api import Campaign, Entry, Phase, Player, Refusal, Status, Survivor
from sd_core.api.model import Tally
from sd_core.api.words import texts_in

_LANDMARKS = ("Joined", "Died", "SessionBegan", "CampaignEnded")
"""Only these entries are held on to, since a long history does not fit in memory."""


def note_who_is_out(campaign: Campaign, step: int) -> None:
    """Whoever goes out in this step may read up to the one before."""
    for player in campaign.players:
        player.reads_until = (player.reads_until or step - 1) if player.is_out else 0


def shut_out(player: Player) -> Refusal:
    return Refusal("out.kicked" if player.kicked else "out.gone")


def as_last_seen(campaign: Campaign, reader: Player, history: Iterable[Entry]) -> Campaign:
    """A copy that shows nothing of what came after the reader left. `history` is in any order."""
    marks: dict[str, list[Entry]] = {kind: [] for kind in _LANDMARKS}
    told, latest, tally = set[str](), (0, 0), Tally(1, 1, 0, None)
    truths = {each.text for each in campaign.truths}
    for entry in (e for e in history if e.step <= reader.reads_until and not e.void):
        if entry.kind in marks:
            marks[entry.kind].append(entry)
        if entry.audience.public:
            told |= truths.intersection(_truths_in(entry))
        if (entry.step, entry.id) > latest:
            latest, tally = (entry.step, entry.id), entry.tally
    arrived, died = ({e.fields["survivor"] for e in marks[kind]} for kind in ("Joined", "Died"))
    ended = bool(marks["CampaignEnded"])

    def then(survivor: Survivor) -> Survivor:
        is_known = ended or survivor.id in died or survivor.player == reader.id
        return survivor if is_known else structs.replace(survivor, status=Status.ALIVE)

    return structs.replace(
        campaign,
        phase=campaign.phase if ended else Phase.BETWEEN,
        session=len(marks["SessionBegan"]),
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
