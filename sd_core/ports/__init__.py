"""All that an adapter imports."""

from sd_core.backoff import Backoff
from sd_core.catalogue import load_wording
from sd_core.durations import read_duration
from sd_core.ports.adapter import Adapter, Desk, Finding, Platform, Question
from sd_core.ports.hooks import hookimpl
from sd_core.ports.inputs import (
    Account,
    Attachment,
    Closed,
    Deletion,
    Edit,
    Input,
    Message,
    Moved,
    Opened,
    Press,
    Receipt,
    Room,
)
from sd_core.ports.local import LocalGame, Played, Sent, Terminal
from sd_core.ports.outputs import (
    Board,
    Button,
    File,
    Limits,
    MenuEntry,
    Parcel,
    RateLimited,
    RetryLater,
    TooLarge,
    TopicClosed,
    Undeliverable,
    Unreachable,
)
from sd_core.problem import Problem
from sd_core.text import (
    LONGEST_MESSAGE,
    Span,
    Style,
    Text,
    excerpt,
    merged,
    plain,
    stacked,
    utf16_length,
)

__all__ = [
    "LONGEST_MESSAGE", "Account", "Adapter", "Attachment", "Backoff", "Board", "Button", "Closed",
    "Deletion", "Desk", "Edit", "File", "Finding", "Input", "Limits", "LocalGame", "MenuEntry",
    "Message", "Moved", "Opened", "Parcel", "Platform", "Played", "Press", "Problem", "Question",
    "RateLimited", "Receipt", "RetryLater", "Room", "Sent", "Span", "Style", "Terminal", "Text",
    "TooLarge", "TopicClosed", "Undeliverable", "Unreachable", "excerpt", "hookimpl",
    "load_wording", "merged", "plain", "read_duration", "stacked", "utf16_length",
]  # fmt: skip
