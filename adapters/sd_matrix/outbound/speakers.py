"""Makes someone whose words the bot carries look like a person: a colour, and a profile."""

import re
from html import unescape
from zlib import crc32

from sd_core.ports import Text
from sd_matrix.client.events import Json

# Each reads on white and on black.
_COLOURS = ("#d6336c", "#1c7ed6", "#2b9348", "#d9540f", "#9460e0", "#0c8fa3", "#a87b00", "#c247ba")
_PROFILE = "com.beeper.per_message_profile"
_LEAD = re.compile(r'((?:<p>)?<span data-mx-color="#\w+">)<strong>([^<]+):</strong></span> ')


def colour_of(name: str) -> str:
    return _COLOURS[crc32(name.encode()) % len(_COLOURS)]


def with_profile(content: Json, text: Text) -> Json:
    """MSC4144, if all of it is one person's. A client that draws it drops the name in the text."""
    names = [span.speaker for span in text if span.speaker]
    html = content.get("formatted_body", "")
    if len(names) != 1 or not (lead := _LEAD.match(html)):
        return content
    start, shown = lead.groups()
    fallback = f"{start}<strong data-mx-profile-fallback>{shown}: </strong></span>"
    profile = {
        "id": f"{crc32(names[0].encode()):08x}",
        "displayname": unescape(shown),
        "has_fallback": True,
    }
    return content | {"formatted_body": fallback + html[lead.end() :], _PROFILE: profile}
