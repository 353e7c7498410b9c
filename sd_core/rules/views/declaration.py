from sd_core.rules.declaring import declare
from sd_core.rules.views import overview, panel, stats

RULES = declare(__file__, [overview, stats, panel])
