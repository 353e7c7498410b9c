from sd_core.rules.declaring import declare
from sd_core.rules.table import awaited, groups, notebook, players, safety

RULES = declare(
    __file__,
    [groups, players, awaited, notebook, safety],
    settings=[awaited.NUDGE_AFTER],
    timers=[awaited.NUDGE],
)
