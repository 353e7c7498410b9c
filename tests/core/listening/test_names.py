"""Names, with the grammar that each language gives them."""

import pytest

from tests.support.lines import play, pool, refused


def game(table, language, *names, rules="forum"):
    table.begin(rules, **{f"p{n}": f"fast {name}" for n, name in enumerate(names)})
    play(table, f"zed: /language {language}")
    return table


def confirmed(table, choice):
    """A tapped `/kill` always asks once more."""
    return table.press("zed", table.press("zed", choice).choices()[0]).text


@pytest.mark.parametrize(
    ("language", "name", "typed"),
    [
        ("en", "Doctor", "the Doctor"),
        ("es", "Paco", "a Paco"),
        ("es", "Viejo Tom", "al viejo tom"),
        ("pt-BR", "Téo", "o teo"),
        ("pt-BR", "Maria da Silva", "a Maria"),
        ("de", "Jürgen", "den Juergen"),
        ("de", "Juergen", "Jürgen"),
        ("ru", "Борис", "Бориса"),
        ("ru", "Надя", "надю"),
        ("ru", "Павел", "Павла"),
        ("ru", "Лев", "Льва"),
        ("ru", "Сергей", "Сергея"),
        ("ru", "Игорь", "Игоря"),
        ("ru", "Мария", "Марию"),
        ("ru", "Старый Том", "Старого Тома"),
    ],
)
def test_a_name_is_found_with_its_article_ending_or_spelt_out_letter(table, language, name, typed):
    play(game(table, language, "Ida", name), f"zed: /kill {typed}: so")
    assert [each.name for each in table.campaign.living()] == ["Ida"]


@pytest.mark.parametrize(
    ("language", "names", "line", "helpers"),
    [
        ("pt-BR", ["João", "Maria"], "com o João e a Maria: empurro", 2),
        ("pt-BR", ["João", "Maria"], "com o joão arrombo a porta", 1),
        ("es", ["Paco", "Lucía"], "con Paco, a Lucía la saco del coche", 1),
        ("es", ["Paco", "Inés"], "con Paco e Inés: empujo", 2),
        ("ru", ["Пётр", "Надя"], "с Петром и Надей ломаю дверь", 2),
        ("ru", ["Пётр", "Надя"], "с Петром надо бежать", 1),
        ("en", ["Red Molly", "Rex"], "with the red axe I chop", 0),
    ],
)
def test_helpers_are_read_as_far_as_the_list_goes(table, language, names, line, helpers):
    assert pool(game(table, language, "Ida", *names), f"p0: /risk {line}") == 4 + helpers


@pytest.mark.parametrize(
    ("language", "line"), [("ru", "одна: лезу"), ("es", "sola subo"), ("es", "solo, subo")]
)
def test_alone_has_a_feminine_form(table, language, line):
    assert pool(game(table, language, "Ida", "Bo", rules="booklet"), f"p0: /risk {line}") == 4


def test_a_word_that_may_not_mean_alone_is_asked_about(table):
    game(table, "ru", "Ida", "Bo", rules="booklet")
    heard = table.say("p0", "/риск одна дверь открыта")
    assert not heard.dice
    assert len(table.press("p0", heard.choices()[1]).dice) == 5


@pytest.mark.parametrize(
    ("language", "names", "typed"),
    [("ru", ["Александра", "Александр"], "Александра"), ("en", ["Jo Li", "Jo Ng"], "Jo")],
)
@pytest.mark.parametrize("meant", [0, 1])
def test_where_two_names_fit_one_tap_settles_it(table, language, names, typed, meant):
    game(table, language, *names)
    heard = table.say("zed", f"/kill {typed}: under a van")
    assert len(table.campaign.living()) == 2
    assert "under a van" in confirmed(table, heard.choices()[meant])
    assert [each.name for each in table.campaign.living()] == [names[1 - meant]]


@pytest.mark.parametrize("line", ["Nadja: under a van", "Nadia under a van", "Nadja under a van"])
def test_a_misspelt_name_or_a_missing_colon_takes_one_tap(table, line):
    game(table, "en", "Nadia", "Rex")
    refused(table, f"zed: /kill {line}")
    told = confirmed(table, table.say("zed", f"/kill {line}").choices()[0])
    assert "Nadia" in told
    assert "“under a van”" in told
