from sd_core.rules.declaring import declare
from sd_core.rules.stage import calls, casting

RULES = declare(__file__, [casting, calls])
