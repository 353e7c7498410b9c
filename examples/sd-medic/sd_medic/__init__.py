"""The medic, who can calm another survivor once a session."""

from dataclasses import dataclass, field

from sd_core import api
from sd_core.api import Refusal, Report, Step, phrase

MEDIC = api.SurvivorType("medic", about=phrase("medic.type"), dice=4)


@dataclass
class Kits:
    used_in: dict[int, int] = field(default_factory=dict)
    """For each medic's id, the session in which they last treated someone."""


KITS = api.Slot("medic", Kits)


@api.command("treat", "NAME", when=api.When.SESSION, examples=["/treat Rex"])
def treat(step: Step, text: str) -> None:
    campaign, medic, kits = step.campaign, step.active(), step.slot(KITS)
    api.require_present(campaign, medic)
    if medic.type != MEDIC.name:
        raise Refusal("medic.not_a_medic", name=medic)
    if kits.used_in.get(medic.id) == campaign.session:
        raise Refusal("medic.spent", name=medic)
    patient, _ = step.survivor(text, "/treat", among=campaign.companions(medic))
    if patient not in campaign.companions(medic):
        raise Refusal("medic.out_of_reach")
    if patient.fear == 1:
        raise Refusal("medic.calm", name=patient)

    kits.used_in[medic.id] = campaign.session
    faces = step.roll(MEDIC.dice)
    if 6 in faces:
        patient.fear -= 1
        result = phrase("medic.helped", medic=medic, patient=patient, fear=patient.fear)
    else:
        result = phrase("medic.failed", medic=medic, patient=patient)
    step.announce(Report(result, detail=api.show_faces(faces)), to=api.TABLE)


@api.hookimpl
def variants() -> list[api.Variant]:
    return [
        api.Variant(
            name="medic",
            about=phrase("medic.about"),
            api=1,
            types=[MEDIC],
            commands=[treat],
            wording=api.load_wording(__file__),
        )
    ]
