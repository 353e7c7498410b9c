from sd_core.rules.declaring import declare
from sd_core.rules.time import clock, sanctuary, sessions

RULES = declare(__file__, [sanctuary, sessions, clock])
