from sd_core.api.settings import SHARED_SETTINGS
from sd_core.rules import parser
from sd_core.rules.counters import declaration as counters
from sd_core.rules.declaring import declare
from sd_core.rules.risk import declaration as risk
from sd_core.rules.stage import declaration as stage
from sd_core.rules.survivors import declaration as survivors
from sd_core.rules.table import declaration as table
from sd_core.rules.time import declaration as time
from sd_core.rules.views import declaration as views
from sd_core.rules.writing import declaration as writing

# Help lists the commands in this order, and the choices that an event offers follow it too.
SHARED_RULES = (
    declare(__file__, [parser], settings=SHARED_SETTINGS),
    risk.RULES,
    writing.RULES,
    stage.RULES,
    survivors.RULES,
    time.RULES,
    table.RULES,
    views.RULES,
    counters.RULES,
)
