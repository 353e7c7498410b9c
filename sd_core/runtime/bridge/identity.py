"""`/iam` makes two accounts one person, and `/game` picks what their direct messages act on."""

from collections.abc import Iterator
from contextlib import suppress

from sd_core.api import (
    Campaign,
    Choice,
    Phase,
    Reader,
    Refusal,
    When,
    Who,
    Words,
    command,
    lines,
    listed,
    phrase,
)
from sd_core.api.reading import name_key
from sd_core.engine.draft import Draft
from sd_core.ports import Account
from sd_core.runtime.keys import new_key
from sd_core.runtime.store import Store
from sd_core.runtime.store.campaigns import DamagedCampaign
from sd_core.runtime.store.outbox import Letter
from sd_core.runtime.store.rooms import platform_of
from sd_core.runtime.visit import Visit

_MOST_LISTED = 20


@command("iam", "[CODE|off]", who=Who.ANYONE, when=When.ALWAYS, private=True, examples=["/iam"])
def iam(step: Draft[Visit], text: str) -> None:
    assert step.sender
    match Reader(text).peek().key:
        case "":
            line = f"/iam {step.scene.store.codes.issue('iam', step.sender.account, step.now)}"
            step.answer(phrase("iam.code", line=line), [Choice(phrase("iam.choice"), line)])
        case "off":
            _drop_added(step, step.sender.account)
        case _:
            _add_account(step, step.sender.account, text)


def _add_account(step: Draft[Visit], current_home: str, code: str) -> None:
    visit, store = step.scene, step.scene.store
    assert visit.said
    account = visit.said.sender
    home = visit.guesses.redeem(store.codes, "iam", code, account.id, step.now)
    theirs = store.people.accounts_of(home)
    if any(platform_of(each.id) == platform_of(account.id) for each in theirs):
        raise Refusal("iam.same_platform")
    if len(store.people.accounts_of(current_home)) > 1:
        raise Refusal("iam.already")
    if any(_has_a_stake(campaign, account.id) for campaign in _campaigns(store, account.id)):
        raise Refusal("iam.has_own")
    store.codes.void("iam", code)
    store.codes.withdraw("iam", account.id)
    store.people.set_home(account.id, home)
    _tell_all(step, [*theirs, account], "iam.joined")


def _drop_added(step: Draft[Visit], home: str) -> None:
    people = step.scene.store.people
    # A code in hand would let the dropped account straight back in.
    step.scene.store.codes.withdraw("iam", home)
    first, *added = people.accounts_of(home)
    if not added:
        step.answer(phrase("iam.only_one"))
        return
    for account in added:
        people.set_home(account.id, account.id)
    _tell_all(step, [first, *added], "iam.parted")


def _tell_all(step: Draft[Visit], accounts: list[Account], key: str) -> None:
    names = [
        f"{each.handle or each.id.partition(':')[2]} ({platform_of(each.id)})" for each in accounts
    ]
    words = phrase(key, accounts=listed(names), first=names[0])
    step.answer(words)
    text = step.scene.library.present(words)
    for account in accounts:
        if account.id != step.scene.address:
            step.scene.letters.append((account.id, Letter(key=new_key(), text=text, private=True)))


def _has_a_stake(campaign: Campaign, account: str) -> bool:
    player = campaign.player_with(account)
    if not player or campaign.phase is Phase.OVER:
        return False
    return player.id == campaign.zm or player.kicked or bool(campaign.survivors_of(player))


@command("game", "[CAMPAIGN]", who=Who.ANYONE, when=When.ALWAYS, private=True, examples=["/game"])
def game(step: Draft[Visit], text: str) -> None:
    assert step.sender
    store, home = step.scene.store, step.sender.account
    campaigns = list(_campaigns(store, home))
    if not campaigns:
        raise Refusal("when.no_campaign_dm")
    if key := name_key(text[:300]):
        fitting = [each for each in campaigns if key in ((each.id,), name_key(each.title))]
        if len(fitting) != 1:
            raise Refusal("game.unknown", typed=text[:60])
        store.people.played(home, fitting[0].id)
        step.turn_to(fitting[0])
        step.answer(phrase("game.picked", game=_label(store, fitting[0])))
        return
    shown = campaigns[:_MOST_LISTED]
    rows = (
        phrase("game.current" if each is shown[0] else "game.other", game=_label(store, each))
        for each in shown
    )
    choices = [Choice(_label(store, each), f"/game {each.id}") for each in shown]
    step.answer(lines(phrase("game.heading"), *rows), choices)


def _campaigns(store: Store, home: str) -> Iterator[Campaign]:
    for campaign in store.people.campaigns_of(home):
        with suppress(DamagedCampaign):
            if stored := store.campaigns.load(campaign):
                yield stored.campaign


def _label(store: Store, campaign: Campaign) -> Words:
    rooms = store.rooms.of(campaign.id)
    return phrase(
        "game.label",
        name=campaign.title or (rooms[0].name if rooms else campaign.id),
        phase=phrase(f"phase.{campaign.phase}", session=campaign.session),
    )
