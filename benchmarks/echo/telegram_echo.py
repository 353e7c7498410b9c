"""A bare python-telegram-bot echo bot. Its arguments are the server's address and the token."""

import sys

from telegram.ext import Application, MessageHandler, filters


async def echo(update, context):
    await update.message.reply_text(update.message.text)


async def ready(application):
    print("ready", flush=True)


url, token = sys.argv[1:]
application = Application.builder().token(token).base_url(f"{url}/bot").post_init(ready).build()
application.add_handler(MessageHandler(filters.TEXT, echo))
application.run_polling()
