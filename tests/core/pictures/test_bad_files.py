"""Whatever is sent as a picture gives a clean copy, or a refusal that names the cause."""

import struct
import zlib
from io import BytesIO
from types import SimpleNamespace

import pytest
from PIL import Image

from sd_core.api import Document
from sd_core.runtime.step import fitting
from sd_core.runtime.store import pictures
from tests.support.bot import eventually
from tests.support.pictures import assert_upright_and_bare, drawing, photo, saved


def claiming(width, height):
    """A small PNG whose header claims this size."""
    png = bytearray(drawing(1))
    png[16:24] = struct.pack(">II", width, height)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    return bytes(png)


def fit(content):
    return fitting.fit(Document("a", "", content))


def copy_of(content):
    return Image.open(BytesIO(fit(content).content))


BAD = {
    "text": (lambda: b"%PDF-1.7 no picture", "not a picture"),
    "empty": (lambda: b"", "not a picture"),
    "svg": (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a picture"),
    "half a jpeg": (lambda: photo()[:-900], "cut short"),
    "a jpeg's start": (lambda: photo()[:30], "cut short"),
    "half a png": (lambda: drawing(1)[:1000], "cut short"),
    "half a webp": (lambda: saved(Image.open(BytesIO(drawing(1))), "WEBP")[:200], "cut short"),
    "too large": (lambda: photo() + bytes(20_000_000), "up to 20 MB"),
    "many pixels": (lambda: claiming(8000, 8000), "too many pixels"),
    "very many pixels": (lambda: claiming(90_000, 90_000), "too many pixels"),
}


@pytest.mark.parametrize(("make", "cause"), BAD.values(), ids=BAD)
def test_a_bad_file_is_refused_and_its_words_are_kept(party, file_of, make, cause):
    heard = party.say("zed", "/narrate The map.", room="dm", file=file_of(make()))
    assert cause in heard.to("zed")
    assert "kept your words" in heard.to("zed")
    assert heard.text.startswith("ZM: The map.")
    assert not any(sent.parcel.file for sent in heard.sent)


@pytest.mark.parametrize("line", ["/narrate", "/note", "/whisper Rex:"])
def test_a_bad_file_with_no_words_is_only_refused(party, file_of, line):
    heard = party.say("zed", line, room="dm", file=file_of(b"text"))
    assert (heard.ok, len(heard.sent)) == (False, 1)
    assert "not a picture" in heard.to("zed")


def test_kept_talk_is_told_of_a_bad_picture_too(party, file_of):
    party.say("zed", "/set keep all")
    assert "kept your words" in party.say("ann", "Look.", file=file_of(b"text")).text
    assert "not in the story" in party.say("ann", "", file=file_of(b"text")).text


def test_a_full_campaign_takes_no_more_until_one_is_struck(party, file_of, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_PICTURES", 2)
    answers = [party.say("ann", "/say Look.", file=file_of(drawing(n))).text for n in range(2)]
    assert not any("limit" in each for each in answers)
    assert not party.say("ann", "/say", file=file_of(drawing(2))).ok
    party.say("ann", "/strike")
    assert party.say("ann", "/say", file=file_of(drawing(2))).ok


def test_a_large_photo_is_made_to_fit_a_page():
    copy = fit(photo((4000, 3000)))
    assert (copy.width, copy.height) == (960, 1280)
    assert_upright_and_bare(copy.content)


def test_a_picture_that_does_not_compress_is_made_small_enough():
    assert len(fit(drawing(1, (1300, 1300))).content) <= pictures.LARGEST_PICTURE


@pytest.mark.parametrize(
    ("mode", "grey", "kind"),
    [
        ("L", 128, "JPEG"),
        ("CMYK", (0, 0, 0, 127), "JPEG"),
        ("I;16", 32768, "PNG"),
        ("LA", (128, 255), "PNG"),
        ("RGBA", (0, 0, 0, 127), "PNG"),
        ("P", (128, 128, 128), "GIF"),
        ("RGB", (128, 128, 128), "WEBP"),
        ("RGB", (128, 128, 128), "BMP"),
    ],
)
def test_grey_stays_grey_in_any_format(mode, grey, kind):
    pixel = copy_of(saved(Image.new(mode, (20, 20), grey), kind)).getpixel((5, 5))
    assert pixel == pytest.approx((128, 128, 128), abs=4)


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_other_formats_are_turned_upright_too(kind):
    image = Image.open(BytesIO(photo()))
    assert_upright_and_bare(fit(saved(image, kind, exif=image.getexif())).content)


@pytest.mark.long
async def test_unpacking_has_a_cap_on_memory(bridged, red, blue, monkeypatch):
    content = saved(Image.new("P", (7000, 7000)), "GIF")
    await red.share("zed", "a.gif", content, "/narrate")
    [post] = await eventually(lambda: blue.posts["#table"], patience=30)
    assert post.parcel.file.width == fitting.LONGEST_SIDE
    monkeypatch.setattr("sd_core.runtime.system.processes.MOST_MEMORY", 0)
    monkeypatch.setattr("resource.getrusage", lambda _: SimpleNamespace(ru_maxrss=1))
    await red.share("zed", "a.gif", content, "/narrate")
    await eventually(lambda: "too many pixels" in "".join(red.texts()))
