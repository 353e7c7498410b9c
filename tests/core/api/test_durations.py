import pytest

from sd_core.ports import read_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("90s", 90),
        ("3 Days", 259_200),
        ("1w 2d, 3h and 4m", 788_640),
        ("twenty-five minutes", 1500),
        ("half an hour", 1800),
        ("two and a half hours", 9000),
        ("１０\u00a0ＭＩＮ!", 600),
    ],
)
def test_a_duration_may_be_short_spelt_out_or_compound(text, seconds):
    assert read_duration(text) == seconds


@pytest.mark.parametrize(
    "text",
    ["", "10", "-5m", "1h 30", "1,5h", "1:30", "3 moons", "five ten minutes", "1s" * 100 + "x"],
)
def test_anything_less_than_clear_is_no_duration(text):
    assert read_duration(text) is None
