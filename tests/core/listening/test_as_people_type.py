"""Model-written lines, as a new player or ZM would name people, and what each must come to."""

import sys
from random import Random

import pytest

from sd_core.runtime.app.config import make_config
from tests.support.lines import MISSES, game_of, play

CASTS = {
    "en": ("Nadia Voss", "Lily", "Rex", "Old Tom", "Wes"),
    "de": ("Nadja", "Lili", "Jürgen", "Opa Karl", "Björn"),
    "es": ("Lucía", "Inés", "Paco", "Don Ramón", "Chema"),
    "pt-BR": ("Bia", "Maria Clara", "João", "Seu Zé", "Téo"),
    "ru": ("Надя", "Лиля", "Пётр", "Дед Михаил", "Борис"),
}
"""Ann's survivor and her Helpless one, Bob's, an NPC, and Cat's Zombie."""
# After the arrow is what the reply must have. With two arrows, its first choice is taken first.
LINES = {
    "en": """
        ann /risk with help from Rex I run >> 1 helper
        ann /risk using my gun, shoot the lock > hits on 4+
        ann /risk with the axe handle I knock > hits on 6
        ann /risk the gun, I grab it > hits on 6
        zed /fear Rex, Nadja >> Nadia Voss
        ann /risk spend 2 supplies to get away > 2 supplies
        ann /risk (Lily) crawl under > Lily has no dice
        ann /risk against Wes: kick >> Wes:
        ann /say (as Lily) hello > Lily: hello
        ann /say "Lily: hello" > Nadia Voss: "Lily: hello"
        ann /split me and Rex > Nadia Voss and Rex
        ann /split with Rex > Nadia Voss and Rex
        ann /fear me > Nadia Voss
        cat /bite Wes: Nadia > Nadia Voss
        cat /bite Nadia's arm >> Nadia Voss
        zed /fear check for Rex >> Rex
        zed /fear everyone saw the body >> saw the body
        zed /fix Rex's fear to 3 >> 3
        zed /fix fear of Rex to 3 > 3
    """,
    "de": """
        ann /risiko mit Hilfe von Juergen: Tür auf > + 1
        ann /risiko mit der Axt: Tür auf > Treffer ab 5
        ann /risiko ich schieße auf Bjoern >> Björn:
        ann /sagen als Lili Hallo zusammen > Lili: Hallo zusammen
        ann /sagen Als Lili schlief, ging ich. > Nadja: Als Lili schlief
        zed /angst für alle > Opa Karl
        zed /bogen von Jürgen > Name: Jürgen
    """,
    "es": """
        ann /riesgo con la ayuda de Paco abro la puerta > + 1
        ann /riesgo le disparo a Chema >> Chema:
        ann /riesgo Inés se esconde > Inés no tiene dados
        ann /riesgo a Inés la escondo > Lucía
        ann /decir como Inés: hola > Inés: hola
        cat /morder a Lucía > sobre Lucía
        zed /miedo a todos > Don Ramón
        zed /matar a don ramon > Don Ramón ha muerto
    """,
    "pt-BR": """
        ann /risco com a ajuda do João abro a porta > + 1
        ann /risco a Maria se esconde > Maria Clara não tem dados
        ann /risco contra o Téo > Téo:
        ann /risco gasto 2 suprimentos e corro > + 2
        ann /dizer a Maria: corre! > Bia: a Maria: corre!
        zed /medo pra todo mundo > Seu Zé
        zed /matar o seu zé > Seu Zé morreu
    """,
    "ru": """
        ann /риск мы с Петром ломаем дверь > + 1
        ann /риск стреляю в Бориса >> Борис:
        ann /риск Лилю тащу за собой > Надя
        ann /риск Лиля прячется > Лиля остаётся без кубиков
        ann /сказать от лица Лили: привет > Лиля: привет
        zed /страх для всех > Дед Михаил
        zed /убить деда > Дед Михаил погибает
        zed /исправить Петру страх 3 >> Страх: 3
    """,
}
LANGUAGES = make_config({}, None).registry.languages


def seat(table, language, cast=None):
    own, second, other, npc, zombie = cast or CASTS[language]
    players = {"ann": f"fast {own}", "bob": f"strong {other}", "cat": f"clever {zombie}"}
    table.begin("forum", "survivor-zombies", supplies=3, **players)
    play(table, f"ann: /join helpless {second}", f"zed: /npc clever {npc}", f"zed: /kill {zombie}")
    play(table, "cat: /rise", f"zed: /language {language}")
    return table


@pytest.mark.parametrize(
    ("language", "case"),
    [(code, line.strip()) for code, lines in LINES.items() for line in lines.strip().splitlines()],
)
def test_a_line_does_what_was_meant_or_one_tap_does(table, language, case):
    said, *taps, told = case.split(">")
    who, line = said.strip().split(" ", 1)
    heard = seat(table, language).say(who, line, dice=MISSES)
    if taps:
        heard = table.press(who, heard.choices()[0], dice=MISSES)
    assert heard.ok
    assert told.strip() in heard.text


@pytest.mark.long
@pytest.mark.parametrize("language", CASTS)
def test_a_choice_does_the_same_when_it_is_typed_as_it_is_shown(make_table, language):
    """Names in small letters stop a line's translation halfway."""
    cast = [name.lower() for name in CASTS[language]]
    _, second, other, _, zombie = cast
    pressed, typed = (seat(make_table(), language, cast) for _ in range(2))
    asking = [
        ("ann", f"/risk gun: hm {zombie}"),
        ("ann", f"/risk {second}: gun: hm {zombie}"),
        ("ann", f"/risk tool: hm {other}"),
        ("ann", f"/risk {second}:"),
        ("zed", f"/risk {other}: hm"),
        ("zed", f"/fear {other} hm"),
    ]
    for who, line in asking:
        [choice, *_], _ = (t.say(who, line, dice=MISSES).choices() for t in (pressed, typed))
        shown = LANGUAGES[language].lines.line(choice)
        expected, heard = (
            pressed.press(who, choice, dice=MISSES),
            typed.say(who, shown, dice=MISSES),
        )
        assert (heard.ok, typed.state) == (True, pressed.state), shown
        assert expected.text.endswith(heard.text)


def jumble(rng, language, count):
    vocabulary = LANGUAGES[language].vocabulary()
    small = sorted(
        set().union(*vocabulary.values.values(), vocabulary.meanings.get("modifier", ()))
    )
    names = " ".join(CASTS[language]).split()
    pieces = [*small, *names * 12, *["as", "with", "'s", "-", "(", "]", "«", "\u0301", "🧟"] * 4]
    gaps = [" ", " ", " ", "", ", ", ": ", "\n"]
    return "".join(rng.choice(pieces) + rng.choice(gaps) for _ in range(count))


@pytest.mark.long
@pytest.mark.parametrize("language", CASTS)
def test_no_jumble_raises_or_changes_the_game_while_it_is_refused(table, language):
    rng = Random(language)
    seat(table, language)
    starts = ["/risk ", "/odds ", "/say ", "/diary ", "/fear ", "/sheet ", "/amend ", "/bite ", ""]
    for _ in range(80):
        who, before = rng.choice(["ann", "zed", "cat"]), game_of(table)
        heard = table.say(who, rng.choice(starts) + jumble(rng, language, rng.randint(1, 6)))
        if heard.ok is False:
            assert (game_of(table), heard.dice) == (before, [])
            for choice in heard.choices()[:1]:
                table.press(who, choice)


def calls_for(table, line):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        table.say("ann", line)
    finally:
        sys.setprofile(None)
    return len(calls)


@pytest.mark.long
@pytest.mark.parametrize("start", ["/risk ", "/risk с ", "/fear ", "/say "])
def test_the_work_grows_no_faster_than_the_text(table, start):
    seat(table, "ru")
    for piece in ("Петром ", "для ", "Пётр и ", "Дед ", "с "):
        # The first line would also pay for what is loaded once.
        table.say("ann", start + piece)
        short, long = (calls_for(table, start + piece * times) for times in (100, 400))
        assert long < 5 * short, piece
