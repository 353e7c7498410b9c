"""`/lines` in each language."""

import pytest

from tests.support.lines import play


def offered(table):
    return table.say("ann", "/lines").choices()


@pytest.fixture
def directed(table):
    play(table, "ann: /new director", "ann: /join fast Ida")
    return table


def test_a_button_posts_its_line_in_the_rooms_language(directed):
    play(directed, "ann: /language ru")
    before = offered(directed)
    assert "Животные в опасности" in directed.press("ann", before[0]).text
    assert offered(directed) == before[1:]


@pytest.mark.parametrize(
    ("language", "line", "tag"),
    [
        ("en", "nobody drowns", 4),
        ("de", "keine Gewalt an Kindern", 1),
        ("es", "nada de violencia con animales", 0),
        ("pt-BR", "sem crianças feridas", 1),
        ("ru", "без вреда животным", 0),
        ("ru", "боюсь высоты", 6),
    ],
)
def test_a_line_bars_a_subject_in_any_of_its_forms(directed, language, line, tag):
    play(directed, f"ann: /language {language}")
    before = offered(directed)
    play(directed, f"ann: /lines {line}")
    assert offered(directed) == before[:tag] + before[tag + 1 :]
