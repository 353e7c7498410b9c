from sd_core.rules.declaring import declare
from sd_core.rules.risk import card, modifiers, plain_dice, pools, risks, secret

RULES = declare(
    __file__,
    [risks, card, plain_dice, secret, pools],
    modifiers=modifiers.MODIFIERS,
    gear=modifiers.GEAR,
)
