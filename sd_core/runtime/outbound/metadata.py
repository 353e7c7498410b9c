"""Takes the metadata out of a relayed photo or film, since a phone's says where it was taken.

It goes by the content, because a photo may be sent as a plain file, under any name.
"""

import warnings
from collections.abc import Iterator
from io import BytesIO

from msgspec.structs import replace
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from sd_core.ports import File

_FOR_DRAWING = {
    *("jfif", "jfif_version", "jfif_unit", "jfif_density", "progressive", "progression"),
    *("adobe", "adobe_transform", "dpi", "aspect", "interlace", "gamma", "chromaticity", "srgb"),
    *("icc_profile", "transparency", "background", "loop", "duration", "timestamp"),
    *("default_image", "bbox", "blend", "disposal"),
}
"""What Pillow finds in a picture that only says how to draw it."""
_NOTES, _HOLDERS_OF_NOTES = (b"udta", b"meta", b"uuid"), (b"moov", b"trak")
"""Boxes of an MP4 or QuickTime file."""


def without_metadata(file: File) -> File | None:
    """None if it may have some that cannot be taken out. Any other kind of file stays as it is."""
    if file.content[4:8] in (b"ftyp", b"moov", b"mdat", b"wide"):
        return _film(file)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(file.content), formats=("JPEG", "PNG", "WEBP", "TIFF"))
            return _picture(file, image)
    except UnidentifiedImageError:
        # Another program may still make sense of a JPEG whose start is damaged.
        return None if file.content.startswith(b"\xff\xd8\xff") else file
    except Exception:
        # A broken file makes Pillow raise errors of many kinds.
        return None


def _picture(file: File, image: Image.Image) -> File | None:
    if image.format == "TIFF":
        # It may be a camera's raw file, of which Pillow would save only the preview.
        return (
            None if {ExifTags.IFD.GPSInfo, ExifTags.Base.XMLPacket} & {*image.getexif()} else file
        )
    # A PNG may have its metadata at the end.
    image.load()
    if image.info.keys() <= _FOR_DRAWING:
        return file
    # The other frames of an MPO are previews of its JPEG.
    kind = "JPEG" if image.format == "MPO" else image.format
    moves = kind != "JPEG" and getattr(image, "is_animated", False)
    if not moves:
        ImageOps.exif_transpose(image, in_place=True)
    image.info = {key: value for key, value in image.info.items() if key in _FOR_DRAWING}
    kept = {key: image.info[key] for key in ("icc_profile", "duration") if key in image.info}
    image.save(copy := BytesIO(), kind, quality=90, save_all=moves, **kept)
    return replace(file, content=copy.getvalue(), width=image.width, height=image.height)


def _film(file: File) -> File | None:
    """Its notes become free space, so that all else stays where the film's index says it is."""
    content = bytearray(file.content)
    for box, start, end in _notes(file.content, 0, len(content)):
        if content.find(b"iloc", start, end) >= 0:
            # In HEIC and AVIF this is the index of the picture itself.
            if any(sign in file.content[start:end] for sign in (b"Exif", b"rdf+xml")):
                return None
        else:
            content[box + 4 : box + 8], content[start:end] = b"free", bytes(end - start)
    return replace(file, content=bytes(content))


def _notes(content: bytes, box: int, last: int) -> Iterator[tuple[int, int, int]]:
    """Where each box of notes begins, and where its content starts and ends."""
    while box + 8 <= last:
        size, kind, start = (
            int.from_bytes(content[box : box + 4]),
            content[box + 4 : box + 8],
            box + 8,
        )
        if size == 1:
            size, start = int.from_bytes(content[start : start + 8]), start + 8
        end = min(max(box + size, start), last) if size else last
        if kind in _HOLDERS_OF_NOTES:
            yield from _notes(content, start, end)
        elif kind in _NOTES and start <= end:
            yield box, start, end
        box = end
