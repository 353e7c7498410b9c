"""Tells systemd that the bot has started, and that its event loop runs: see sd_notify(3)."""

import asyncio
import os
import socket
from contextlib import suppress


async def keep_informed() -> None:
    """Without systemd's watchdog it returns at once, so an idle bot does not wake for it."""
    _notify(b"READY=1")
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    is_ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
    while is_ours and microseconds.isdecimal() and int(microseconds):
        _notify(b"WATCHDOG=1")
        await asyncio.sleep(int(microseconds) / 1e6 / 2)


def _notify(message: bytes) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.setblocking(False)
            sender.sendto(message, "\0" + address[1:] if address[0] == "@" else address)
