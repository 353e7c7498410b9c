"""The pacer against the server's real limits, on a clock that the test moves."""

from contextlib import ExitStack

from hypothesis import given, settings
from hypothesis import strategies as st

from sd_telegram.outbound.pacing import Pacer
from tests.support.bot_api.limits import RateLimits

GROUP, OTHER_GROUP, PERSON = -1, -2, 1


class Sender:
    def __init__(self):
        self.now = 0.0
        self.pacer = Pacer(1, lambda: self.now)
        self.limits = RateLimits(1, lambda: self.now)

    def send(self, chat, *, spare=False):
        """Returns how long the message waited, and raises if Telegram would refuse it."""
        wait = max(self.pacer.delay(chat, spare=spare), self.pacer.shared_delay(spare=spare))
        self.now += wait + 1e-6
        with self.pacer.counting(chat):
            self.limits.admit(chat)
        return wait


@settings(deadline=None, max_examples=40)
@given(st.lists(st.sampled_from([0, 0, 0, 0.4, 3, 25]), min_size=60, max_size=120))
def test_however_a_group_plays_no_message_is_refused_or_waits_six_seconds(lulls):
    sender = Sender()
    for lull in lulls:
        sender.now += lull
        assert sender.send(GROUP) < 6


def test_a_busy_group_gets_all_twenty_messages_of_its_minute():
    sender = Sender()
    for _ in range(20):
        sender.send(GROUP)
    assert sender.now < 60


def test_a_quiet_chat_gets_a_short_burst_at_once():
    sender = Sender()
    assert [round(sender.send(PERSON)) for _ in range(5)] == [0, 0, 0, 1, 1]


def test_many_chats_together_keep_within_thirty_a_second():
    sender = Sender()
    for chat in range(1, 241):
        sender.send(chat)
    assert 8 < sender.now < 10


@settings(deadline=None, max_examples=40)
@given(st.lists(st.sampled_from([0, 0, 0.05, 0.3, 2]), min_size=40, max_size=90))
def test_calls_that_are_slow_on_their_way_do_not_crowd_into_one_second(journeys):
    sender, under_way, arrived = Sender(), {}, 0
    waiting = list(enumerate(journeys, 1))
    while waiting or under_way:
        if waiting and not sender.pacer.shared_delay(spare=False):
            chat, journey = waiting.pop(0)
            under_way[chat] = sender.now + journey, (call := ExitStack())
            call.enter_context(sender.pacer.counting(chat))
        for chat in [chat for chat, (arrival, _) in under_way.items() if arrival <= sender.now]:
            with under_way.pop(chat)[1]:
                sender.limits.admit(chat)
                arrived += 1
        sender.now += 0.007
    assert arrived == len(journeys)
    assert sender.now < len(journeys) / 10 + 3


def test_spare_work_never_makes_a_reply_wait():
    sender = Sender()
    for _ in range(40):
        sender.send(GROUP, spare=True)
        assert sender.pacer.delay(GROUP, spare=False) == 0


def test_a_pause_that_telegram_asks_for_holds_one_chat_only():
    sender = Sender()
    sender.pacer.pause(GROUP, 30)
    assert (sender.send(OTHER_GROUP), round(sender.send(GROUP))) == (0, 30)
