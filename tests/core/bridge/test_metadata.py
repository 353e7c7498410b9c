"""No relayed photo or film says where it was taken."""

from io import BytesIO

import pytest
from PIL import Image, PngImagePlugin

from sd_core.ports import File
from sd_core.runtime.outbound.metadata import without_metadata
from tests.support.pictures import BLUE, PLACE, RED, drawing, photo, saved

PHOTO = Image.open(BytesIO(photo()))
EXIF, WHERE = PHOTO.getexif(), PLACE.encode()


def relayed(content):
    file = without_metadata(File("file", "a.bin", "application/octet-stream", content))
    return file and file.content


def box(kind, *content):
    return (8 + sum(map(len, content))).to_bytes(4) + kind + b"".join(content)


def with_text():
    (info := PngImagePlugin.PngInfo()).add_text("Location", PLACE)
    return {"pnginfo": info}


@pytest.mark.parametrize(
    ("kind", "notes"),
    [
        *((kind, {"exif": EXIF}) for kind in ("JPEG", "PNG", "WEBP")),
        ("JPEG", {"xmp": WHERE}),
        ("JPEG", {"comment": PLACE}),
        ("WEBP", {"xmp": WHERE}),
        ("PNG", with_text()),
    ],
)
def test_a_picture_keeps_its_format_and_its_pixels_alone(kind, notes):
    content = saved(Image.new("RGB", (40, 30), RED), kind, **notes)
    assert WHERE in content
    copy = Image.open(BytesIO(bare := relayed(content)))
    assert (WHERE in bare, dict(copy.getexif())) == (False, {})
    assert (copy.format, sorted(copy.size)) == (kind, [30, 40])


def test_the_film_behind_a_motion_photo_goes_too():
    assert WHERE not in relayed(photo() + box(b"moov", box(b"udta", WHERE)))


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_an_animation_still_moves(kind):
    first, second = (Image.new("RGB", (8, 8), colour) for colour in (RED, BLUE))
    bare = relayed(saved(first, kind, save_all=True, append_images=[second], exif=EXIF))
    assert (WHERE in bare, Image.open(BytesIO(bare)).n_frames) == (False, 2)


@pytest.mark.parametrize(
    "content", [drawing(1), saved(Image.new("RGB", (8, 8)), "JPEG"), b"%PDF-1.7", b""], ids=len
)
def test_a_file_with_none_is_not_touched(content):
    assert relayed(content) == content


@pytest.mark.parametrize("kind", ["TIFF", "AVIF"])
def test_a_picture_that_cannot_be_saved_again_stays_if_it_has_any(kind):
    image = Image.new("RGB", (8, 8))
    assert relayed(saved(image, kind, exif=EXIF.tobytes())) is None
    assert relayed(plain := saved(image, kind)) == plain


def test_a_films_notes_are_blanked_and_its_frames_stay_in_their_place():
    def film(note):
        track = box(b"trak", box(b"tkhd", b"turned"), note(b"meta"))
        return box(b"ftyp", b"qt  ") + box(b"moov", track, note(b"udta")) + box(b"mdat", b"frames")

    noted = film(lambda kind: box(kind, WHERE))
    assert relayed(noted) == film(lambda kind: box(b"free", bytes(len(WHERE))))
    assert all(len(relayed(noted[:end])) == end for end in range(len(noted)))
