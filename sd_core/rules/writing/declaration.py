from sd_core.rules.declaring import declare
from sd_core.rules.writing import diary, recap, sealed, striking, talk, truths, voices

RULES = declare(
    __file__, [diary, truths, sealed, voices, talk, striking, recap], settings=[talk.KEEP]
)
