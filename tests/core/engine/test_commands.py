import pytest

from tests.support.lines import answered, play, refused
from tests.support.rules import every_rule
from tests.support.story import write

EXAMPLES = [
    example
    for variant in every_rule()
    for command in variant.commands
    if "bridge" not in command.run.__module__
    for example in command.examples
]
# What must have happened for a command to fit, and who then sends it.
VOTE = ["zed: /rules on forum", "cat: /shelter"]
ZOMBIE = ["zed: /kill Rex", "bob: /rise"]
SHELTERED = ["zed: /set shelter_target 2", "zed: /shelter"]
DIRECTED = ["zed: /rules on director", "zed: /scenario high water"]
OWN_RULE = "[luck]\ncounters.luck = { start = 1 }"
FITTING = {
    "/rules remove": ([f"zed: /rules add {OWN_RULE}"], "zed"),
    "/new": (["zed: /finish"], "zed"),
    "/join": ([], "dan"),
    "/risk": ([], "ann"),
    "/odds": ([], "ann"),
    "/say as": ([], "zed"),
    "/say": ([], "ann"),
    "/fix background": ([], "ann"),
    "/cast remove": (["zed: /cast Okafor: she lies"], "zed"),
    "/diary": ([], "ann"),
    "/as": ([], "ann"),
    "/clear": (["zed: /attack"], "zed"),
    "/amend": (["ann: /risk run"], "zed"),
    "/abandon": (SHELTERED, "zed"),
    "/fix security": (SHELTERED, "zed"),
    "/fix truth": (["zed: /set diary_words 0", "cat: /diary truth: I can set a bone"], "zed"),
    "/fix gear": (["zed: /rules on forum"], "zed"),
    "/shelter now": (VOTE, "zed"),
    "/yes": (VOTE, "ann"),
    "/no": (VOTE, "ann"),
    "/turn": (["zed: /infect June"], "zed"),
    "/rise": (["zed: /kill Rex"], "bob"),
    "/power": (ZOMBIE, "bob"),
    "/bite": (ZOMBIE, "bob"),
    "/truth": (["zed: /set diary_words 0", "cat: /diary A long day."], "cat"),
    "/strike truth": (["zed: /set diary_words 0", "cat: /diary truth: I can set a bone"], "cat"),
    "/strike": (["ann: /say Not this."], "ann"),
    "/reveal": (["ann: /risk run"], "ann"),
    "/idea": (["zed: /rules on ideas"], "zed"),
    "/lines remove": (["ann: /lines spiders"], "zed"),
    "/note": (["zed: /note the key is under the mat"], "zed"),
    "/whisper I": ([], "ann"),
    "/party": (["dan: /new"], "dan"),
    "/scenario": (DIRECTED[:1], "zed"),
    "/scene": (DIRECTED, "zed"),
    "/take": (DIRECTED, "zed"),
    "/unpack ammo": (["zed: /rules on ammo", "ann: /risk gun: fire"], "ann"),
    "/unpack bandage": (["zed: /rules on wounds", "ann: /risk run"], "ann"),
    "/unpack fuel": (["zed: /rules on vehicle", "zed: /fix fuel 1"], "ann"),
    "/unpack": (["zed: /rules on ammo"], "ann"),
}


@pytest.mark.long
@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_in_the_help_is_accepted_in_a_fitting_game(party, example):
    fitting = (each for name, each in FITTING.items() if f"{example} ".startswith(f"{name} "))
    before, sender = next(fitting, ([], "zed"))
    in_private = ("/cast", "/note", "/whisper", "/party", "/reveal", "/game", "/forgetme")
    room = "dm" if example.startswith(in_private) else "table"
    for line in before:
        party.say(*line.split(": ", 1), room=room, dice=[5] * 12)
    if example == "/stand":
        party.say(sender := "ann", "/risk run", dice=[6, 1, 1, 1, 1, 1])
    if example == "/rules add":
        example += f" {OWN_RULE}"
    if example == "/keep":
        heard = write(party, sender, example, to=write(party, "ann", "We ran.")[0])[1]
    else:
        heard = party.say(sender, example, room=room)
    assert heard.ok, heard.text or heard.to(sender)


def test_every_command_has_help_that_shows_its_examples(party):
    play(party, "zed: /rules on ammo", "zed: /rules on wounds", "zed: /rules on vehicle")
    on = [rule for rule in every_rule() if rule.name not in ("forum", "director", "ideas")]
    for command in (each for rule in on for each in rule.commands):
        for name in (command.name, *command.aliases):
            assert "\n".join(command.examples) in answered(party, f"ann: /help {name}")


def test_a_command_that_lacks_its_argument_shows_choices_and_changes_nothing(party):
    play(party, "zed: /npc fast Tom", "zed: /kick @cat", "zed: /infect Rex")
    names = (
        "join", "npc", "as", "zm", "kick", "unkick", "kill", "fear", "risk", "infect", "cure",
        "turn", "fix", "fix clock", "fix fear", "fix name", "fix type", "rules on", "rules off",
        "set relay",
    )  # fmt: skip
    for name in names:
        answered(party, f"zed: /{name}")
        assert party.say("zed", f"/{name}").choices(), name
    for name in ("say", "narrate", "npc fast", "fix name Rex", "set erosion"):
        answered(party, f"zed: /{name}")


def test_asking_for_what_is_already_so_is_accepted_and_is_no_step(party):
    play(party, "zed: /kill June")
    lines = (
        "begin", "resume", "back", "regroup", "zm @zed", "unkick @ann", "kill June", "cure Rex",
        "rules on booklet", "rules off gunfire", "set erosion default", "fix clock 1",
    )  # fmt: skip
    for line in lines:
        answered(party, f"zed: /{line}")
    assert "June is dead" in play(party, "zed: /undo").text


def test_an_unknown_command_is_left_alone_unless_it_is_a_near_miss_or_private(party):
    for line in ("/weather", "!!!", "/", "I would /finish it", "/usr/bin"):
        assert party.say("ann", line).sent == []
    assert "/risk" in refused(party, "ann: /rsik run")
    assert "/help" in refused(party, "ann: /weather", room="dm")


def test_a_command_of_a_rule_that_is_off_names_the_rule(party):
    for line in ("/yes", "/shelter now", "/fix gear Rex none"):
        assert "/rules on forum" in refused(party, f"zed: {line}")


def test_someone_who_has_not_joined_may_only_read_and_join(party):
    for line in ("/risk run", "/pause", "/say Hi.", "/diary Hi.", "/shelter", "/away", "/odds"):
        assert "/join" in refused(party, f"dan: {line}")
    answered(party, "dan: /sheet Rex")


def test_a_message_has_twenty_thousand_characters_at_most(party):
    longest = "/diary ".ljust(20_000, "x")
    assert "20,000" in refused(party, f"ann: {longest}x")
    play(party, f"ann: {longest}")
