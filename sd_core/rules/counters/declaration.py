from sd_core.rules.counters import showing
from sd_core.rules.declaring import declare

RULES = declare(__file__, [showing])
