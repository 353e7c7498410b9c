"""Logs that are quiet, and hold neither credentials nor what players typed."""

import logging
import traceback
from collections.abc import Iterable
from urllib.parse import quote

from sd_core.runtime.system.watchdog import Stopped

_secrets: set[str] = set()


def conceal(secret: str) -> None:
    """From now on no handler, at any level, sees this in a message or a traceback."""
    if not _secrets:
        make_record = logging.getLogRecordFactory()
        logging.setLogRecordFactory(lambda *args, **kwargs: _redacted(make_record(*args, **kwargs)))
    _secrets.update({secret, quote(secret, safe="")} - {""})


def redact(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    return text


def _redacted(record: logging.LogRecord) -> logging.LogRecord:
    record.msg, record.args = redact(record.getMessage()), None
    if record.exc_info:
        record.exc_text = redact(logging.Formatter().formatException(record.exc_info))
        record.exc_info = None
    return record


def start_logging(packages: Iterable[str], *, verbose: bool = False) -> None:
    """Only these packages may log, because the chat libraries' own lines quote messages."""
    logging.basicConfig(level=logging.CRITICAL, format="%(asctime)s %(levelname)s %(message)s")
    for name in ("sd_core", *packages):
        logging.getLogger(name).setLevel(logging.DEBUG if verbose else logging.INFO)


def log_fault(what: str, error: BaseException) -> None:
    """With the traceback, but not the exception's message, which may quote a player."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    kind = error if isinstance(error, Stopped) else type(error).__name__
    logging.getLogger("sd_core").error("%s: %s\n%s", what, kind, frames.rstrip())
