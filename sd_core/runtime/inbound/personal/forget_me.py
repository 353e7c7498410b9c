"""`/forgetme` erases its sender from every campaign."""

from sd_core.api import When, Who, command, phrase
from sd_core.api.commands import Which
from sd_core.runtime.erasure.requests import forget_person
from sd_core.runtime.outbound.render import Renderer
from sd_core.runtime.step.context import RequestStep, write_later
from sd_core.runtime.store import Store
from sd_core.runtime.store.outbox_items import QueuedReply


@command("forgetme", who=Who.ANYONE, when=When.ALWAYS, private=True, which=Which.ALL)
def forget_me(step: RequestStep, text: str) -> None:
    assert step.sender
    context, home = step.context, step.sender.account
    step.confirm(phrase("forget_me.question"), phrase("forget_me.yes"), always=True)

    def forget(store: Store) -> None:
        # The reply is made first, since its language is forgotten too.
        reply = Renderer(store, context.registry, context.address).text(phrase("forget_me.done"))
        forget_person(store, home)
        store.outbox.add(context.address, QueuedReply(text=reply, private=True))

    write_later(step, forget)
