from sd_core.rules.declaring import declare
from sd_core.rules.stage import calls

RULES = declare(__file__, [calls])
