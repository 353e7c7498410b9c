"""A bare nio echo bot. Its arguments are the homeserver, user, password and a folder for keys."""

import asyncio
import sys

import nio


async def main(homeserver, user, password, folder):
    client = nio.AsyncClient(homeserver, user, store_path=folder)

    async def join(room, event):
        await client.join(room.room_id)

    async def echo(room, event):
        if event.sender != user:
            content = {"msgtype": "m.notice", "body": event.body}
            await client.room_send(
                room.room_id, "m.room.message", content, ignore_unverified_devices=True
            )

    client.add_event_callback(join, nio.InviteMemberEvent)
    client.add_event_callback(echo, nio.RoomMessageText)
    await client.login(password)
    await client.keys_upload()
    print("ready", flush=True)
    await client.sync_forever(30_000)


asyncio.run(main(*sys.argv[1:]))
