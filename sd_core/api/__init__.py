"""All that a plugin imports. `API_VERSION` numbers it, and nothing here is ever taken away."""

from sd_core.api.acting import named_actor
from sd_core.api.commands import Call, Command, When, Which, Who, command
from sd_core.api.conditions import Clause, Condition, Range, Situation
from sd_core.api.effects import Applied, Effect, Price, bring_about
from sd_core.api.events import (
    TABLE,
    AttackBegan,
    AttackEnded,
    Audience,
    Bitten,
    Breached,
    CampaignEnded,
    CampaignStarted,
    CounterChanged,
    DiaryWritten,
    Died,
    Entry,
    Event,
    FearChecked,
    Halted,
    Imperilled,
    Joined,
    Narrated,
    NarratorNamed,
    Paused,
    Regrouped,
    Resumed,
    RiskRevised,
    RiskTaken,
    RuleSwitched,
    Said,
    SessionBegan,
    SessionEnded,
    SettingChanged,
    ShelterSought,
    Ticked,
    Undone,
    privately,
)
from sd_core.api.files import Chronicle, Document, Translatable
from sd_core.api.form import Form
from sd_core.api.hooks import hookimpl
from sd_core.api.model import (
    HELPLESS,
    MAIN_GROUP,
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
    revise_risk,
    spend_rank,
    try_the_walls,
    within_ranks,
)
from sd_core.api.numbers import Counter, Number
from sd_core.api.reading import Reader, tidy_name
from sd_core.api.risk import Contest, Gear, Hits, Modifier, Pool, Risk, Takes
from sd_core.api.safety import kept_out
from sd_core.api.settings import Setting
from sd_core.api.shelter import Search, seeking_group
from sd_core.api.spoilers import covered
from sd_core.api.step import Step
from sd_core.api.variant import API_VERSION, Slot, SurvivorType, Variant
from sd_core.api.vocabulary import Vocabulary
from sd_core.api.waits import (
    await_post,
    awaited_players,
    end_wait,
    is_in_character,
    is_own_narration,
)
from sd_core.api.words import (
    Ask,
    Choice,
    Refusal,
    Report,
    Use,
    Words,
    brief,
    duration,
    joined,
    lines,
    listed,
    mention,
    named,
    percent,
    phrase,
    show_faces,
    small_print,
    story,
    term,
    who_acts,
    written,
)
from sd_core.config.catalogue import load_wording, read_translation
from sd_core.config.files import explain_toml_error, read_toml
from sd_core.config.problem import Problem
from sd_core.config.sections import read_section, require_known
from sd_core.text.durations import show_duration
from sd_core.text.spans import Text, plain
from sd_core.text.spelling import bare as as_word

__all__ = [
    "API_VERSION", "HELPLESS", "MAIN_GROUP", "MOST_FEAR", "TABLE", "Applied", "Ask", "AttackBegan",
    "AttackEnded", "Audience", "Bitten", "Breached", "Call", "Campaign", "CampaignEnded",
    "CampaignStarted", "Choice", "Chronicle", "Clause", "Command", "Condition", "Contest",
    "Counter", "CounterChanged", "DiaryWritten", "Died", "Document", "Effect", "Entry", "Event",
    "FearChecked", "Form", "Gear", "Halted", "Hits", "Imperilled", "Joined", "Modifier", "Narrated",
    "NarratorNamed", "Number", "Outcome", "Paused", "Phase", "Player", "Pool", "Price", "Problem",
    "Range", "Reader", "Refusal", "Regrouped", "Report", "Resumed", "Risk", "RiskRevised",
    "RiskTaken", "RuleSwitched", "Said", "Search", "SessionBegan", "SessionEnded", "Setting",
    "SettingChanged", "ShelterSought", "Situation", "Slot", "Status", "Step", "Survivor",
    "SurvivorType", "Takes", "Text", "Ticked", "Translatable", "Undone", "Use", "Variant",
    "Vocabulary", "When", "Which", "Who", "Words", "as_word", "await_post", "awaited_players",
    "brief", "bring_about", "command", "covered", "die", "duration", "end_wait",
    "explain_toml_error", "gather_supplies", "hookimpl", "is_in_character", "is_own_narration",
    "joined", "kept_out", "lines", "listed", "load_wording", "make_room_in_play", "mention",
    "named", "named_actor", "percent", "phrase", "plain", "privately", "read_section", "read_toml",
    "read_translation", "require_alive", "require_known", "require_present", "revise_risk",
    "seeking_group", "show_duration", "show_faces", "small_print", "spend_rank", "story", "term",
    "tidy_name", "try_the_walls", "who_acts", "within_ranks", "written",
]  # fmt: skip
