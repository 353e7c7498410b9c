from sd_core.rules.counters import gear_costs, showing
from sd_core.rules.declaring import declare

RULES = declare(__file__, [showing, gear_costs])
