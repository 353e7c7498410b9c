"""Steps that tests of the whole bot take on the local Bot API server."""

import json

from tests.support.bot import eventually


def telegram_section(api, **changes):
    """The configuration of a bot that talks to this server."""
    keys = (f"{key} = {json.dumps(value)}\n" for key, value in (api.settings | changes).items())
    return "[telegram]\n" + "".join(keys)


async def stop(bot):
    """Once all is sent, since a message that is cut off on its way is sent again."""
    await eventually(lambda: not list(bot.store.outbox.addresses()))
    await bot.stop()


async def restart(bot):
    await stop(bot)
    await bot.start()


async def welcomed(group):
    await group.next_message()
    return group


async def begin(place, zm, survivors):
    """Starts a booklet game, given what each player types after `/join`."""
    await zm.ask(place, "/new")
    for player, survivor in survivors.items():
        await player.ask(place, f"/join {survivor}")
    await zm.ask(place, "/begin")
    return place
