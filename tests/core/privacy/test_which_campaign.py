"""Which campaign a private message is for."""

import pytest

from sd_core.api import TABLE, Variant, command
from sd_core.ports import Account, Deletion
from tests.support.lines import play
from tests.support.privacy import begin, dm, everything
from tests.support.story import edit, story, write


def answer(table, asked, title, how):
    [buttons] = (sent.parcel.buttons for sent in asked.sent)
    [(number, button)] = ((n, b) for n, b in enumerate(buttons, 1) if title in b.label)
    if how == "tap":
        return table.press("ann", button.command, room="dm")
    return dm(table, "ann", str(number) if how == "number" else f"/game {title}")


@pytest.mark.parametrize("how", ["tap", "number", "game"])
@pytest.mark.parametrize(
    ("line", "reader", "words"),
    [
        ("/x no drowning", "yan", "no drowning"),
        ("/lines spiders", "#attic", "spiders"),
        ("/whisper I have the key", "yan", "I have the key"),
        ("/diary I poisoned the well.", "#attic", "June writes a sealed page"),
        ("/note the mayor lies", "ann", "Noted"),
    ],
)
def test_words_wait_for_the_answer_and_then_go_to_that_campaign(two, how, line, reader, words):
    dm(two, "ann", "/game Salt Road")
    asked = dm(two, "ann", line)
    assert (asked.ok, {sent.parcel.to for sent in asked.sent}) == (True, {"test:ann"})
    two.restart("1h")
    heard = answer(two, asked, "High Rise", how)
    assert words in heard.to(reader)
    assert not heard.to("zed") + heard.to("#table")
    assert "Nadia" in dm(two, "ann", "/sheet").to("ann")


def test_a_number_answers_the_question_after_other_messages(two):
    dm(two, "ann", "/x")
    dm(two, "ann", "hm, which one")
    assert "move on" in dm(two, "ann", "1").text


def test_each_waiting_message_runs_once_when_its_own_question_is_answered(two):
    first, second = dm(two, "ann", "/lines rats"), dm(two, "ann", "/lines fire")
    assert "rats" in dm(two, "ann", "1", reply_to=first).text
    assert not dm(two, "ann", "2", reply_to=first).ok
    assert "fire" in dm(two, "ann", "2", reply_to=second).to("#attic")


def test_a_writer_is_told_when_waiting_words_expire(two):
    dm(two, "ann", "/diary I poisoned the well.")
    assert not two.wait("6d").to("ann")
    assert "I poisoned the well" in two.wait("2d").to("ann")
    assert not dm(two, "ann", "1").ok


def test_a_waiting_message_follows_an_edit_and_a_deletion(two):
    said, _ = write(two, "ann", "/lines rats", room="dm")
    edit(two, said, "/lines bats")
    assert "bats" in dm(two, "ann", "1").text
    said, _ = write(two, "ann", "/lines fire", room="dm")
    two.receive(Deletion(id="gone", ref=said.ref, room=Account("test:ann", "ann")))
    assert "fire" not in everything(dm(two, "ann", "1"))


def test_with_none_chosen_it_asks_once_and_the_answer_chooses(two):
    assert "June" in answer(two, dm(two, "ann", "/sheet"), "High Rise", "number").to("ann")
    play(two, "ann: /say Back here.")
    assert "June" in dm(two, "ann", "/sheet").to("ann")


@pytest.mark.parametrize("line", ["/help", "/roll", "/language", "/game", "/new"])
def test_a_command_that_needs_no_campaign_is_not_asked_about(two, line):
    heard = dm(two, "ann", line)
    assert heard.ok
    assert "Which campaign" not in heard.to("ann")


def test_a_plugins_command_is_asked_about_too(make_table):
    @command("shout")
    def shout(step, text):
        step.announce(text, to=TABLE)

    rule = Variant(name="loud", about="Loud.", commands=[shout])
    table = make_table(rules=[rule])
    begin(table, "table", "Salt Road", ann="fast Nadia")
    begin(table, "attic", "High Rise", zm="yan", ann="clever June")
    play(table, "zed: /rules on loud")
    asked = dm(table, "ann", "/shout over here")
    assert not asked.text
    assert "over here" in answer(table, asked, "Salt Road", "tap").text


def test_a_reply_to_the_bots_message_is_for_its_campaign_this_once(two):
    dm(two, "ann", "/game Salt Road")
    whispered = dm(two, "yan", "/whisper June: who is there?")
    assert "only me" in dm(two, "ann", "/whisper only me", reply_to=whispered).to("yan")
    assert "Nadia" in dm(two, "ann", "/sheet").to("ann")


def test_campaigns_with_one_title_are_told_apart_by_their_rooms(road):
    begin(road, "lair", "Salt Road", zm="eve", ann="clever June")
    [labels] = ([b.label for b in sent.parcel.buttons] for sent in dm(road, "ann", "/x").sent)
    assert labels == ["Salt Road · table (session 1)", "Salt Road · lair (session 1)"]
    assert not dm(road, "ann", "/game Salt Road").ok
    assert "move on" in dm(road, "ann", "/game lair").to("#lair")


def test_a_page_is_asked_about_when_the_chosen_game_is_over(road):
    play(road, "ann: /new", "ann: /join strong Otto", "ann: /finish", room="dm")
    asked = dm(road, "ann", "/diary I poisoned the well.")
    assert len(asked.choices("ann")) == 2
    heard = answer(road, asked, "Salt Road", "number")
    assert ("sealed page" in heard.text, "poisoned" in heard.text) == (True, False)


def test_a_finished_game_stays_chosen_and_offers_the_running_one(road):
    play(road, "ann: /new", "ann: /join strong Otto", "ann: /finish", room="dm")
    assert "Otto" in dm(road, "ann", "/sheet").to("ann")
    asked = dm(road, "ann", "/say Anyone?")
    assert not asked.text
    assert "Nadia: Anyone?" in answer(road, asked, "Salt Road", "tap").text


def test_a_private_last_page_asks_before_the_table_reads_it(road):
    play(road, "zed: /finish")
    assert not dm(road, "ann", "/diary I poisoned the well.").text
    assert "poisoned" not in everything(dm(road, "ann", "2")) + story(road)
    said, _ = write(road, "ann", "/diary We <b>made</b> it.", room="dm")
    road.wait("1h")
    assert "We made it" in dm(road, "ann", "1").text
    edit(road, said, "/diary We nearly made it.")
    assert "nearly" in story(road)


@pytest.mark.parametrize("line", ["/undo", "/say Hello?", "/finish"])
def test_a_step_in_a_group_does_not_take_the_solo_chat_with_it(road, line):
    play(road, "zed: /new", "zed: /join strong Otto", room="dm")
    play(road, "zed: /tick")
    heard = dm(road, "zed", line)
    assert (heard.ok, heard.text, road.campaign.solo) == (True, "", True)


def test_a_command_is_known_in_the_language_of_any_of_the_senders_games(two):
    play(two, "zed: /language de")
    assert "versiegelt" in answer(two, dm(two, "ann", "/tagebuch Regen."), "Salt Road", "tap").text
