"""The commands and phrases that every campaign has, whatever its rules."""

from sd_core.api import Variant, load_wording
from sd_core.api.commands import commands_in
from sd_core.engine.commands import help, own_rules, settings, showing, starting, switching
from sd_core.engine.commands.corrections import amending, undoing
from sd_core.rules.declaration import SHARED_RULES
from sd_core.runtime import bridge, inbound, outbound
from sd_core.runtime.bridge import identity, linking
from sd_core.runtime.inbound.personal import forget_me, game, language, time_zone
from sd_core.story import STORY

ALWAYS_ON = (
    *SHARED_RULES,
    STORY,
    Variant(
        name="referee",
        about="",
        commands=commands_in(
            starting,
            switching,
            settings,
            showing,
            own_rules,
            undoing,
            amending,
            linking,
            identity,
            game,
            forget_me,
            language,
            time_zone,
            help,
        ),
        hooks=[switching, linking, undoing],
        files={"rule": showing.write_rule},
        wording={
            key: text
            for package in (bridge, inbound, outbound)
            for key, text in load_wording(str(package.__file__)).items()
        },
    ),
)
