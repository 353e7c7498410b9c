"""Which relayed files can cross to another room, and what is said of those that cannot."""

from sd_core.api import Words, phrase, term
from sd_core.ports import Attachment, File

LARGEST_FILE = 20_000_000
_FILE_KINDS = ("image", "voice", "audio", "video", "file")


def why_it_stays(attachment: Attachment) -> str | None:
    """None if it can cross."""
    if attachment.kind not in _FILE_KINDS or not attachment.source:
        return "cannot_cross"
    return "too_large" if (attachment.size or 0) > LARGEST_FILE else None


def left_behind(attachment: Attachment, why: str) -> Words:
    what = term("attachment", attachment.kind)
    if attachment.name not in ("", attachment.kind) and not attachment.spoiler:
        what = phrase("relay.named", kind=what, name=attachment.name)
    return phrase(f"relay.{why}", what=what, most=LARGEST_FILE // 1_000_000)


def as_file(attachment: Attachment, content: bytes) -> File:
    return File(
        attachment.kind,
        attachment.name,
        attachment.media_type,
        content,
        attachment.spoiler,
        attachment.seconds,
        attachment.width,
        attachment.height,
    )
