from tests.support.lines import answered, play


def test_help_fits_ten_lines_for_everyone_at_every_moment(table):
    script = ["zed: /new", "ann: /join fast Nadia", "zed: /begin", "zed: /end", "zed: /finish"]
    for line in ["zed: /roll", *script]:
        play(table, line)
        for who in ("zed", "ann", "dan"):
            assert 1 < len(table.say(who, "/help").text.splitlines()) <= 10
            assert 1 < len(table.say(who, "/help", room="dm").to(who).splitlines()) <= 10


def test_help_shows_what_this_person_can_do_now(party):
    moves = {
        who: [line.split()[0] for line in answered(party, f"{who}: /help").splitlines()]
        for who in ("zed", "ann", "dan")
    }
    assert "/attack" in moves["zed"]
    assert "/risk" in moves["ann"]
    assert "/attack" not in moves["ann"]
    assert "/join" in moves["dan"]
    assert "/risk" not in moves["dan"]
    play(party, "zed: /end")
    assert "\n/begin" in answered(party, "zed: /help")


def test_help_all_has_every_command_that_is_on_by_topic(party):
    shown = answered(party, "ann: /help ALL")
    assert "Rolling: /risk /odds /roll /reveal\n" in shown
    assert "infection: ZM: /infect" in shown
    assert "/yes" not in shown
    assert len(shown.splitlines()) < 15
