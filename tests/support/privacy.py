"""Two games at one bot, people who come and go, and the bytes of the data folder."""

from sd_core.ports import Membership, Standing
from sd_core.runtime.system.keys import new_key
from tests.support.lines import play


def begin(table, room, title, zm="zed", rules="booklet", **survivors):
    joins = (f"{who}: /join {survivor}" for who, survivor in survivors.items())
    play(table, f"{zm}: /new {rules} {title}", *joins, f"{zm}: /begin", room=room)


def dm(table, who, text, **more):
    return table.say(who, text, room="dm", **more)


def everything(heard):
    """All that was sent, to anyone, with the labels and the files."""
    parcels = [sent.parcel for sent in heard.sent]
    return "\n".join(map(repr, parcels)) + "".join(
        p.file.content.decode(errors="replace") for p in parcels if p.file
    )


def change(table, who, standing, room="table"):
    said = Membership(
        id=new_key(), room=f"test:#{room}", account=f"test:{who}", standing=Standing(standing)
    )
    return table.receive(said)


def found_in(folder, *traces):
    """Those that are anywhere in the bytes of the live database."""
    stored = b"".join(path.read_bytes() for path in folder.rglob("games.sqlite3*"))
    assert stored
    return [trace for trace in traces if trace.encode() in stored]
