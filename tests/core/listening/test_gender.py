"""A type beside a survivor's name never has the wrong gender."""

import pytest

from tests.support.lines import play


@pytest.mark.parametrize(
    ("language", "joins", "shown"),
    [
        ("ru", "быстрая Надя", "· Быстрая"),
        ("ru", "Имя: Надя\nАрхетип: Быстрая", "· Быстрая"),
        ("ru", "быстрый Надя", "· тип «Быстрый»"),
        ("ru", "fast Надя", "· тип «Быстрый»"),
        ("pt-BR", "Bia, rápida", "· Rápida"),
        ("pt-BR", "rápido Bia", "· tipo Rápido"),
    ],
)
def test_it_is_feminine_if_it_was_typed_so_and_else_agrees_with_its_label(
    table, language, joins, shown
):
    play(table, "zed: /new", f"zed: /language {language}", f"ann: /join {joins}")
    assert shown in table.say("ann", "/status").text


def test_a_change_of_type_says_it_anew_and_other_languages_keep_their_word(table):
    play(table, "zed: /new", "zed: /language ru", "ann: /join fast Надя")
    assert "Сильная" in play(table, "ann: /fix type Надя сильная").text
    assert "Архетип: Сильная" in table.say("ann", "/sheet").text
    assert "· Stark" in play(table, "zed: /language de", "ann: /status").text
