"""The running bot's timers, and what it makes of a clock, an adapter or a file that fails."""

import time

import pytest

from sd_core.ports import Backoff, Problem
from sd_core.runtime.admin.backups import back_up, restore
from sd_core.runtime.system.clock import SteadyClock
from tests.support.bot import eventually

ROOM, YEAR = "red:#table", 365 * 86_400


def time_left(bot):
    return bot.store.campaigns.soonest()[0] - bot.clock.now()


def set_system_clock(monkeypatch, by):
    real = time.time
    monkeypatch.setattr("time.time", lambda: real() + by)


async def test_a_tick_comes_with_nobody_typing(bridged, red):
    bridged.clock.offset += time_left(bridged) - 0.05
    bridged.host.settle()
    await eventually(lambda: "Day 2" in "".join(red.texts()))


@pytest.mark.parametrize("jump", [YEAR, -YEAR])
async def test_setting_the_system_clock_does_not_move_a_running_game(
    bridged, red, monkeypatch, jump
):
    set_system_clock(monkeypatch, jump)
    await red.ask("ann", "/status")
    assert bridged.state(ROOM)["day"] == 1
    assert 500 < time_left(bridged) <= 600


@pytest.mark.parametrize(("jump", "day"), [(YEAR, 2), (-YEAR, 1)])
async def test_a_start_under_another_clock_costs_one_tick_at_most_and_the_next_is_near(
    bridged, monkeypatch, jump, day
):
    await bridged.stop()
    set_system_clock(monkeypatch, jump)
    bridged.clock = SteadyClock()
    await bridged.start()
    await eventually(lambda: time_left(bridged) > 0)
    assert bridged.state(ROOM)["day"] == day
    assert 500 < time_left(bridged) <= 600


async def fail_once(bot, chat, error):
    """Restarts the bot with an adapter that raises this, once it has listened."""

    async def listen():
        del chat.listen
        chat.desk.listening()
        await bot.host.ready.wait()
        raise error

    chat.listen = listen
    await bot.restart()


async def test_an_adapter_that_breaks_is_started_again(bridged, red, caplog):
    await fail_once(bridged, red, KeyError("a player's words"))
    await eventually(lambda: "started again" in caplog.text)
    assert "1d6" in (await red.ask("ann", "/roll")).text
    assert "a player's words" not in caplog.text


async def test_a_platform_that_needs_the_admin_is_tried_again_while_the_other_plays(
    bridged, red, blue, caplog
):
    await fail_once(bridged, red, Problem("The token was revoked."))
    await eventually(lambda: "The token was revoked." in caplog.text)
    assert "1d6" in (await blue.ask("bob", "/roll")).text
    await eventually(lambda: "1d6" in "".join(red.texts()))
    assert "1d6" in (await red.ask("ann", "/roll")).text


async def test_the_pause_between_attempts_grows_and_the_cause_is_logged_once(
    bridged, red, caplog, monkeypatch
):
    pauses = []

    class Noted(Backoff):
        async def wait(self):
            pauses.append(self.next())

    async def listen():
        red.desk.listening()
        await bridged.host.ready.wait()
        if len(pauses) == 9:
            del red.listen
        raise Problem("The token was revoked.")

    monkeypatch.setattr("sd_core.runtime.app.listening.Backoff", Noted)
    red.listen = listen
    await bridged.restart()
    await eventually(lambda: len(pauses) == 10)
    assert pauses == [0.5, 1, 2, 4, 8, 16, 32, 60, 60, 60]
    assert caplog.text.count("The token was revoked.") == 1


async def test_damage_that_is_met_in_play_stops_the_bot_with_what_to_do(bridged, red, monkeypatch):
    async def listen():
        red.desk.listening()
        await bridged.host.ready.wait()
        await red.say("zed", "/recap")

    await bridged.delivered()
    query = "SELECT rootpage FROM sqlite_master WHERE name = 'history'"
    page, size = map(bridged.store.sql.one, (query, "PRAGMA page_size"))
    await bridged.stop()
    with (bridged.data_dir / "games.sqlite3").open("r+b") as file:
        file.seek(size * (page - 1))
        file.write(b"\xff" * size)
    monkeypatch.setattr("sd_core.runtime.store.database._QUICK_TO_VERIFY", 0)
    red.listen = listen
    await bridged.start()
    task, bridged.task = bridged.task, None
    await eventually(task.done)
    with pytest.raises(Problem, match=r"damaged.*restore"):
        task.result()


async def test_after_a_restore_what_the_platform_repeats_is_not_played_again(
    bridged, red, tmp_path
):
    back_up(bridged.data_dir, tmp_path / "backup")
    await bridged.stop()
    restore(tmp_path / "backup", bridged.data_dir)

    async def listen():
        await red.say("zed", "/fix clock +5", sent_at=time.time() - 60)
        await type(red).listen(red)

    red.listen = listen
    await bridged.start()
    await red.say("zed", "/fix clock +1", sent_at=time.time())
    assert bridged.state(ROOM)["clock"] == 2
