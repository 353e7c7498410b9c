import pytest

from sd_matrix.client.rate_limit import RateLimit


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def rate_limit(clock):
    return RateLimit(lifted=False, now=clock)


def spend(rate_limit, events):
    for _ in range(events):
        rate_limit.spend()


def test_a_reply_never_waits_until_the_server_says_so(rate_limit):
    spend(rate_limit, 11)
    assert rate_limit.delay(spare=False) == 0
    rate_limit.pause(3)
    assert rate_limit.delay(spare=False) == 3


def test_spare_work_leaves_half_of_a_default_burst_for_replies(rate_limit):
    spend(rate_limit, 4)
    assert rate_limit.delay(spare=True) == 0
    spend(rate_limit, 1)
    assert rate_limit.delay(spare=True) == 5


def test_after_a_refusal_spare_work_waits_for_the_reserve_to_fill(rate_limit, clock):
    rate_limit.pause(3)
    clock.now += 3
    assert (rate_limit.delay(spare=False), rate_limit.delay(spare=True)) == (0, 25)


def test_a_server_that_takes_more_frees_spare_work_until_it_refuses(rate_limit):
    spend(rate_limit, 13)
    assert rate_limit.delay(spare=True) == 0
    rate_limit.pause(1)
    assert rate_limit.delay(spare=True) > 1


def test_a_row_of_reactions_waits_until_all_of_it_fits_beside_a_turn(rate_limit):
    spend(rate_limit, 2)
    assert [rate_limit.delay_for_row(n) for n in (5, 6, 7, 8)] == [0, 5, 10, float("inf")]
    rate_limit.lifted = True
    assert rate_limit.delay_for_row(10) == 0
