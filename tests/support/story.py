"""A game of three sessions to make a book of, and the book of any table."""

import re
from pathlib import Path

from sd_core.ports import Account, Edit, Message, Room, Span, Style
from sd_core.runtime.system.keys import new_key

_STYLES = {"b": Style.BOLD, "i": Style.ITALIC, "u": Style.UNDERLINE, "spoiler": Style.SPOILER}


def styled(text):
    """Reads `<b>`, `<i>`, `<u>` and `<spoiler>`, which may not be nested."""
    found = re.finditer(r"(?s)<(b|i|u|spoiler)>(.*?)</\1>|.[^<]*", text)
    return tuple(Span(m[2], frozenset({_STYLES[m[1]]})) if m[1] else Span(m[0]) for m in found)


def message(who, text, *, room="table", **more):
    """For `Table.receive`, where a test needs styles or the message's `ref`."""
    place, ref = None if room == "dm" else Room(f"test:#{room}", room), new_key()
    sender = Account(f"test:{who}", who, f"@{who}")
    return Message(id=ref, ref=ref, sender=sender, room=place, text=styled(text), **more)


def write(table, who, text, *, room="table", to=None):
    """Sends a message, perhaps as a reply `to` another. Returns it, and what came of it."""
    reply = to and {"reply_to": to.ref, "reply_to_sender": to.sender, "replied_text": to.text}
    said = message(who, text, room=room, **reply or {})
    return said, table.receive(said)


def edit(table, said, text):
    changed = Edit(
        id=new_key(), ref=said.ref, sender=said.sender, room=said.room, text=styled(text)
    )
    return table.receive(changed)


def play_the_ferry(table):
    """A line is `WHO: TEXT | DICE`, and a text that starts with `>` replies to the last command."""
    heard = None
    for line in Path(__file__).with_name("ferry.txt").read_text("utf-8").splitlines():
        who, _, rest = line.replace("\\n", "\n").partition(": ")
        text, _, faces = rest.partition(" | ")
        if text.startswith(">"):
            table.say(who, text.removeprefix("> "), reply_to=heard)
            continue
        room = "dm" if text.endswith(" (dm)") else "table"
        dice = [int(face) for face in faces.split()]
        answer = table.receive(message(who, text.removesuffix(" (dm)"), room=room), dice=dice)
        if text.startswith("/"):
            heard = answer
            assert heard.ok, f"{line}: {heard.text}"
            assert heard.dice == dice, line


def story(table, form="html", *, who="zed", room="table"):
    [sent] = (s for s in table.say(who, f"/story {form}", room=room).sent if s.parcel.file)
    return sent.parcel.file.content.decode()


def chapters(book):
    """A Markdown book up to the survivors' endings, which quote what they did once more."""
    return re.split("## What became of them|## Where they are now", book)[0]
