"""A strict Bot API server on 127.0.0.1, and the people who use it.

    async with BotApi() as api:            # configure the bot with api.settings
        zed = api.user("Zed")
        group = api.group("Bunker", owner=zed)
        welcome = await group.next_message()
        reply = await zed.ask(group, "/new")
        notice = await zed.press(reply, "Fast")

It refuses what the Bot API reference says that Telegram refuses, and any method or parameter that
it does not model.
"""

from tests.support.bot_api.chats import Chat, Message, Place, Topic
from tests.support.bot_api.people import User
from tests.support.bot_api.server import BotApi, Call

__all__ = ["BotApi", "Call", "Chat", "Message", "Place", "Topic", "User"]
