"""The page in Chromium. What these tests see is left in build/story, for a person to look at."""

import re
import subprocess
import unicodedata
from pathlib import Path

import pytest

from tests.support.chromium import chromium_tab
from tests.support.pictures import drawing, photo
from tests.support.story import play_the_ferry, story, write

pytestmark = pytest.mark.browser
SEEN = Path(__file__).parents[3] / "build" / "story"
CARDS = "[...document.querySelectorAll('.diary, .cast li')].map(card => card.innerText)"
STICKING_OUT = """
[...document.querySelectorAll("main *")].filter(each => {
  const box = each.getBoundingClientRect();
  return box.left < 0 || box.right > innerWidth
    || (each.matches("p, h1, h3") && each.scrollWidth > each.clientWidth + 3);
}).map(each => each.outerHTML.slice(0, 80))
"""


@pytest.fixture
async def tab(tmp_path):
    async with chromium_tab(tmp_path / "profile") as tab:
        yield tab


def keep(name, content):
    SEEN.mkdir(parents=True, exist_ok=True)
    (SEEN / name).write_bytes(content)
    return SEEN / name


@pytest.fixture
def ferry(table):
    play_the_ferry(table)
    keep("ferry-prose.md", story(table, "prose md").encode())
    keep("ferry.md", story(table, "md").encode())
    return keep("ferry.html", story(table).encode())


@pytest.mark.parametrize("width", [360, 1100])
async def test_the_page_fits_the_screen_and_loads_nothing(tab, ferry, width):
    await tab.open(ferry, width=width)
    keep(f"ferry-{width}.png", await tab.screenshot())
    assert await tab.evaluate("document.querySelector('h1').innerText") == "The Last Ferry"
    assert await tab.evaluate(STICKING_OUT) == []
    asked = [each["request"]["url"] for each in tab.heard("Network.requestWillBeSent")]
    assert [url for url in asked if not url.startswith("data:")] == [ferry.as_uri()]
    assert tab.heard("Log.entryAdded") == []


async def test_pictures_of_any_shape_fit_a_phone_undistorted(tab, party, tmp_path):
    shapes = [photo((4000, 3000)), *(drawing(1, size) for size in [(1200, 90), (90, 1200), (9, 9)])]
    for shape in shapes:
        (file := tmp_path / "picture.jpg").write_bytes(shape)
        for who, line in ("zed", "/narrate A map."), ("ann", "/diary Rain."), ("ann", "/sheet"):
            party.say(who, line, file=file)
    await tab.open(keep("pictures.html", story(party).encode()), width=360)
    assert await tab.evaluate(STICKING_OUT) == []
    stretch = "[...document.images].map(i => i.width / i.height * i.naturalHeight / i.naturalWidth)"
    assert await tab.evaluate(stretch) == pytest.approx([1] * 9, rel=0.05)
    assert tab.heard("Log.entryAdded") == []


@pytest.mark.parametrize(("paper", "inches"), [("a5", (5.83, 8.27)), ("a4", (8.27, 11.69))])
async def test_the_page_prints_with_no_card_split(tab, ferry, paper, inches):
    await tab.open(ferry, width=800)
    cards = await tab.evaluate(CARDS)
    pdf = keep(f"ferry-{paper}.pdf", await tab.printed(*inches))
    sheets = [squeezed(sheet) for sheet in text_of(pdf).split("\f")[:-1]]
    assert 5 <= len(sheets) <= 10
    assert len(cards) == 8
    assert [card for card in cards if not any(squeezed(card) in each for each in sheets)] == []
    assert "whatbecameofthem" in sheets[-1]


def text_of(pdf):
    return subprocess.check_output(["pdftotext", "-raw", pdf, "-"], encoding="utf-8")


def squeezed(text):
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", text).lower())


async def test_a_spoiler_is_covered_until_it_is_tapped(tab, table):
    table.begin(ann="fast Nadia")
    write(table, "zed", "/narrate It was <spoiler>the <dog></spoiler>.")
    await tab.open(keep("spoiler.html", story(table).encode()), width=360)
    spoiler = "document.querySelector('.spoiler')"
    is_covered = f"(look => look.color == look.backgroundColor)(getComputedStyle({spoiler}))"
    assert await tab.evaluate(is_covered)
    await tab.call("Emulation.setFocusEmulationEnabled", enabled=True)
    await tab.evaluate(f"{spoiler}.focus()")
    assert not await tab.evaluate(is_covered)


async def test_markup_long_words_and_heaps_of_dice_neither_act_nor_overflow(tab, table):
    typed = "<img src=x onerror=alert(1)></p><style>main{display:none}</style>" + "W" * 300
    table.say("zed", "/new " + "W" * 200)
    table.say("ann", "/join fast " + "M" * 60)
    for line in ("/begin", "/fix supplies 200", f"/narrate {typed}", "/narrate שלום עולם!"):
        assert table.say("zed", line).ok
    for line in (f"/say {typed}", f"/diary {typed}", f"/risk supplies 200 {typed}"):
        assert table.say("ann", line).ok
    await tab.open(keep("rough.html", story(table).encode()), width=320)
    keep("rough.png", await tab.screenshot())
    assert (await tab.evaluate("document.body.innerText")).count(typed) == 4
    assert await tab.evaluate(STICKING_OUT) == []
