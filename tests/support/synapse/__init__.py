"""A real Synapse on 127.0.0.1, and people to play on it. Only `fixtures` needs pytest.

with Synapse(folder) as synapse:
    bot = synapse.register("bot", limited=True)
    async with Player(synapse.register("ann")) as ann:
        room = await ann.create_room(bot)
        await ann.hear(room)
        await ann.say(room, "!roll")
"""

from tests.support.synapse.player import Heard, Player, until
from tests.support.synapse.proxy import Proxy
from tests.support.synapse.server import Synapse, User

__all__ = ["Heard", "Player", "Proxy", "Synapse", "User", "until"]
