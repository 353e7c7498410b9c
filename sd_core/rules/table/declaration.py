from sd_core.rules.declaring import declare
from sd_core.rules.table import absence, awaited, groups, notes, players, safety, whispers

RULES = declare(
    __file__,
    [groups, players, absence, awaited, notes, whispers, safety],
    settings=[awaited.NUDGE_AFTER],
    timers=[awaited.NUDGE, absence.RETURN],
)
