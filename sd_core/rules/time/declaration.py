from sd_core.rules.declaring import declare
from sd_core.rules.time import clock, sanctuary, sessions, setting_the_scene

RULES = declare(__file__, [sanctuary, sessions, clock, setting_the_scene])
