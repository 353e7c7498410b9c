from sd_core.rules.declaring import declare
from sd_core.rules.survivors import backgrounds, fate, fear, fixes, joining, sheets, veterans

RULES = declare(
    __file__, [joining, fear, sheets, fate, fixes, veterans, backgrounds], types=joining.TYPES
)
