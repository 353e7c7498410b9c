"""All that a plugin imports. `API_VERSION` numbers it, and nothing here is ever taken away."""

from sd_core.api.commands import Call, Command, When, Who, command
from sd_core.api.events import (
    TABLE,
    AttackBegan,
    AttackEnded,
    Audience,
    Bitten,
    Breached,
    DiaryWritten,
    Died,
    Entry,
    Event,
    FearChecked,
    Imperilled,
    Joined,
    Narrated,
    RiskTaken,
    Said,
    SessionBegan,
    ShelterSought,
    Ticked,
    privately,
)
from sd_core.api.hooks import hookimpl
from sd_core.api.model import (
    HELPLESS,
    MOST_FEAR,
    Campaign,
    Outcome,
    Phase,
    Player,
    Status,
    Survivor,
)
from sd_core.api.moves import (
    die,
    gather_supplies,
    make_room_in_play,
    require_alive,
    require_present,
    spend_rank,
    try_the_walls,
    within_ranks,
)
from sd_core.api.reading import Reader, tidy_name
from sd_core.api.risk import Contest, Gear, Hits, Modifier, Pool, Risk, Takes
from sd_core.api.settings import Setting
from sd_core.api.shelter import Search, seeking_group
from sd_core.api.step import Step
from sd_core.api.variant import API_VERSION, Slot, SurvivorType, Variant
from sd_core.api.words import (
    Ask,
    Choice,
    Refusal,
    Report,
    Use,
    Words,
    joined,
    lines,
    listed,
    mention,
    phrase,
    show_faces,
)
from sd_core.catalogue import load_wording
from sd_core.durations import show_duration
from sd_core.problem import Problem
from sd_core.sections import read_section, require_known
from sd_core.spelling import bare as as_word

__all__ = [
    "API_VERSION", "HELPLESS", "MOST_FEAR", "TABLE", "Ask", "AttackBegan", "AttackEnded",
    "Audience", "Bitten", "Breached", "Call", "Campaign", "Choice", "Command", "Contest",
    "DiaryWritten", "Died", "Entry", "Event", "FearChecked", "Gear", "Hits", "Imperilled", "Joined",
    "Modifier", "Narrated", "Outcome", "Phase", "Player", "Pool", "Problem", "Reader", "Refusal",
    "Report", "Risk", "RiskTaken", "Said", "Search", "SessionBegan", "Setting", "ShelterSought",
    "Slot", "Status", "Step", "Survivor", "SurvivorType", "Takes", "Ticked", "Use", "Variant",
    "When", "Who", "Words", "as_word", "command", "die", "gather_supplies", "hookimpl", "joined",
    "lines", "listed", "load_wording", "make_room_in_play", "mention", "phrase", "privately",
    "read_section", "require_alive", "require_known", "require_present", "seeking_group",
    "show_duration", "show_faces", "spend_rank", "tidy_name", "try_the_walls", "within_ranks",
]  # fmt: skip
