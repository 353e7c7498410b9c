"""Only helpers count, a truth is its author's own, and a journal entry is earned in a breach."""

from sd_core.api import (
    TABLE,
    AttackEnded,
    Event,
    Pool,
    Refusal,
    Risk,
    SessionBegan,
    Step,
    gather_supplies,
    hookimpl,
    listed,
    phrase,
)


@hookimpl
def modify_pool(step: Step, risk: Risk, pool: Pool) -> None:
    for truth in step.campaign.truths:
        if truth.number in risk.numbers("truth") and truth.author != risk.survivor.id:
            author = step.campaign.survivor(truth.author)
            raise Refusal("forum.not_your_truth", number=truth.number, author=author)
    helpers = len(risk.named("with"))
    pool.add(helpers, phrase("forum.helpers", dice=helpers))


@hookimpl
def react(step: Step, event: Event) -> None:
    campaign = step.campaign
    if isinstance(event, SessionBegan) and event.session == 1:
        gather_supplies(step, campaign.present())
    elif isinstance(event, AttackEnded):
        hardened = [survivor for survivor in campaign.living() if survivor.id in event.caught]
        for survivor in hardened:
            survivor.credits += 1
        if hardened:
            step.announce(phrase("forum.earned", names=listed(hardened)), to=TABLE)
