"""`/iam` makes two accounts one person."""

from sd_core.api import (
    Campaign,
    Choice,
    Phase,
    Reader,
    Refusal,
    When,
    Who,
    command,
    listed,
    phrase,
)
from sd_core.api.commands import Which
from sd_core.ports import Account
from sd_core.runtime.step.context import RequestStep, write_later
from sd_core.runtime.store import Store
from sd_core.runtime.store.codes import new_code
from sd_core.runtime.store.rooms import platform_of


@command(
    "iam",
    "[CODE|off]",
    who=Who.ANYONE,
    when=When.ALWAYS,
    which=Which.NONE,
    private=True,
    examples=["/iam"],
)
def iam(step: RequestStep, text: str) -> None:
    assert step.sender
    home = step.sender.account
    match Reader(text).peek().key:
        case "":
            code = new_code()
            write_later(step, lambda store: store.codes.add("iam", code, home, step.now))
            line = f"/iam {code}"
            step.answer(phrase("iam.code", line=line), [Choice(phrase("iam.choice"), line)])
        case word if step.vocabulary.means(word, "off"):
            _drop_added(step, home)
        case _:
            _add_account(step, home, text)


def _add_account(step: RequestStep, current_home: str, code: str) -> None:
    context, store = step.context, step.context.store
    assert context.said
    account = context.said.sender
    home = context.redeem("iam", code, account.id)
    theirs = store.people.accounts_of(home)
    if any(platform_of(each.id) == platform_of(account.id) for each in theirs):
        raise Refusal("iam.same_platform")
    if len(store.people.accounts_of(current_home)) > 1:
        raise Refusal("iam.already")
    if any(_has_a_role(campaign, account.id) for campaign in context.campaigns_of(account.id)):
        raise Refusal("iam.has_own")

    def pair(store: Store) -> None:
        store.codes.void("iam", code)
        store.codes.withdraw("iam", account.id)
        store.people.set_home(account.id, home)

    write_later(step, pair)
    _tell_all(step, [*theirs, account], "iam.joined")


def _drop_added(step: RequestStep, home: str) -> None:
    first, *added = step.context.store.people.accounts_of(home)

    def part(store: Store) -> None:
        # An unused code would let the dropped account back in.
        store.codes.withdraw("iam", home)
        for account in added:
            store.people.set_home(account.id, account.id)

    write_later(step, part)
    if added:
        _tell_all(step, [first, *added], "iam.parted")
    else:
        step.answer(phrase("iam.only_one"))


def _tell_all(step: RequestStep, accounts: list[Account], key: str) -> None:
    names = [
        f"{each.handle or each.id.partition(':')[2]} ({platform_of(each.id)})" for each in accounts
    ]
    words = phrase(key, accounts=listed(names), first=names[0])
    step.answer(words)
    step.effects.notices += [
        (each.id, words) for each in accounts if each.id != step.context.address
    ]


def _has_a_role(campaign: Campaign, account: str) -> bool:
    player = campaign.player_with(account)
    if not player or campaign.phase is Phase.OVER:
        return False
    return (
        player.id in (campaign.zm, campaign.host)
        or player.kicked
        or bool(campaign.survivors_of(player))
    )
