from sd_core.rules.declaring import declare
from sd_core.rules.table import groups, players

RULES = declare(__file__, [groups, players])
