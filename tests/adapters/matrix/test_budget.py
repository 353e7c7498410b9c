import pytest

from sd_matrix.budget import Budget


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def budget(clock):
    return Budget(lifted=False, now=clock)


def spend(budget, events):
    for _ in range(events):
        budget.spend()


def test_a_reply_never_waits_until_the_server_says_so(budget):
    spend(budget, 11)
    assert budget.delay(spare=False) == 0
    budget.pause(3)
    assert budget.delay(spare=False) == 3


def test_spare_work_leaves_half_of_a_default_burst_for_replies(budget):
    spend(budget, 4)
    assert budget.delay(spare=True) == 0
    spend(budget, 1)
    assert budget.delay(spare=True) == 5


def test_after_a_refusal_spare_work_waits_for_the_reserve_to_fill(budget, clock):
    budget.pause(3)
    clock.now += 3
    assert (budget.delay(spare=False), budget.delay(spare=True)) == (0, 25)


def test_a_server_that_takes_more_frees_spare_work_until_it_refuses(budget):
    spend(budget, 13)
    assert budget.delay(spare=True) == 0
    budget.pause(1)
    assert budget.delay(spare=True) > 1
