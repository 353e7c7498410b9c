from sd_core.rules.declaring import declare
from sd_core.rules.writing import diary, recap, talk, voices

RULES = declare(__file__, [diary, voices, talk, recap])
