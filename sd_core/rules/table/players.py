"""The people at the table: whom they play, whether they are here, and who is the ZM."""

from collections.abc import Iterable

from sd_core.api import (
    TABLE,
    Ask,
    Choice,
    Phase,
    Player,
    Reader,
    Refusal,
    Report,
    Status,
    Step,
    Who,
    command,
    mention,
    phrase,
)
from sd_core.api.events import Notice, only
from sd_core.api.moves.survival import latest_living, leave_play, require_alive
from sd_core.api.reading.reader import name_key
from sd_core.api.words import as_words


@command("as", "NAME", examples=["/as Nadia"])
def play_as(step: Step, text: str) -> None:
    own = (
        survivor for survivor in step.campaign.survivors if survivor.in_play and step.owns(survivor)
    )
    survivor, _ = step.survivor(text, "/as", own)
    player = step.campaign.owner(survivor)
    if player is not step.player:
        raise Refusal("who.not_yours", name=survivor)
    words = phrase("players.active", player=player, name=survivor)
    if player.active == survivor.id:
        step.answer(words)
        return
    if not survivor.in_play:
        require_alive(survivor)
    player.active = survivor.id
    step.announce(words, to=TABLE, aside=True)


@command("zm", "PLAYER", who=Who.ZM_OR_ADMIN, examples=["/zm @ann"])
def hand_over(step: Step, text: str) -> None:
    campaign = step.campaign
    if not campaign.has_zm:
        raise Refusal("who.no_zm", command="zm")
    old = campaign.zombie_master
    if step.sender and any(
        person.account == step.sender.account for person in step.mentions.values()
    ):
        campaign.enrol(step.sender)
    new = _pick(step, text, "/zm", (p for p in campaign.players if p is not old and not p.is_out))
    if new is old:
        step.answer(phrase("players.already_zm", player=new))
        return
    if new.is_out:
        raise Refusal("players.is_kicked" if new.kicked else "players.is_gone", player=new)
    campaign.zm = new.id
    if old.active and not campaign.survivor(old.active).player:
        own = campaign.survivors_of(old)
        old.active = latest_living(campaign, old) or (own[-1].id if own else None)
    new.active = new.active or latest_living(campaign, new)
    step.announce(phrase("players.new_zm", player=mention(new)), to=TABLE, aside=True)
    if step.player is not old and step.sender:
        # An admin can take a game and its secrets this way, so it never goes unseen.
        words = phrase("players.handed_over", admin=step.sender.name, old=old, new=new)
        step.keep(Notice(), Report(words), to=TABLE)
        step.answer(words, to=only(old))


@command("kick", "PLAYER", who=Who.ZM_OR_ADMIN, examples=["/kick @bob"])
def kick(step: Step, text: str) -> None:
    campaign = step.campaign
    in_charge = campaign.zm, campaign.host
    others = (p for p in campaign.players if not (p.id in in_charge or p.kicked or p.is_forgotten))
    player = _pick(step, text, "/kick", others)
    if player.id == campaign.zm:
        raise Refusal("players.kick_zm")
    if player.id == campaign.host:
        raise Refusal("players.kick_host")
    words = phrase("players.kicked", player=player)
    if player.kicked:
        step.answer(words)
        return
    step.confirm(
        phrase("players.kick_question", player=player), phrase("players.kick_yes", player=player)
    )
    throw_out(step, player)


def throw_out(step: Step, player: Player) -> None:
    """A ban on the platform does this too, and may strike the ZM or the host."""
    campaign, player.kicked = step.campaign, True
    for survivor in campaign.survivors:
        if survivor.in_play and survivor.player == player.id:
            leave_play(campaign, survivor, Status.RETIRED)
    step.announce(phrase("players.kicked", player=player), to=TABLE, aside=True)
    vacate(step, player)


def mark_gone(step: Step, player: Player, *, gone: bool) -> None:
    """For someone who has left all of the campaign's rooms, or is back in one."""
    player.gone = player.away = gone
    if not (player.kicked or step.campaign.phase is Phase.OVER):
        step.answer(phrase("players.gone" if gone else "players.back", player=player), to=TABLE)


def vacate(step: Step, player: Player) -> None:
    """The host's duties pass to the next player. The ZM's chair has secrets, so it stays empty."""
    campaign = step.campaign
    heir = next((each for each in campaign.players if not each.is_out), None)
    if campaign.phase is Phase.OVER:
        return
    if player.id == campaign.zm:
        step.answer(phrase("players.chair_is_empty"), to=TABLE)
    elif player.id == campaign.host and heir:
        campaign.host = heir.id
        step.announce(phrase("players.new_host", player=mention(heir)), to=TABLE, aside=True)


@command("unkick", "PLAYER", who=Who.ZM_OR_ADMIN, examples=["/unkick @bob"])
def unkick(step: Step, text: str) -> None:
    kicked = (player for player in step.campaign.players if player.kicked)
    player = _pick(step, text, "/unkick", kicked)
    words = phrase("players.unkicked", player=player)
    if not player.kicked:
        step.answer(words)
        return
    player.kicked, player.barred = False, ()
    step.announce(words, to=TABLE, aside=True)


def known_as(step: Step, player: Player) -> str:
    """What names them in a command: their handle, their survivor, or else their number."""
    survivor = step.campaign.find_survivor(player.active)
    return player.handle or (survivor.name if survivor else f"#{player.id}")


def _pick(step: Step, text: str, line: str, among: Iterable[Player]) -> Player:
    if Reader(text) or "" in step.mentions:
        return player_named(step, text)
    choices = [
        Choice(as_words(player), f"{line} {known_as(step, player)}", step.player)
        for player in among
    ]
    raise Ask(phrase("players.which" if choices else "players.nobody", line=line), choices)


def player_named(step: Step, text: str) -> Player:
    """By a mention, a handle or one of their survivors, since anyone can take a display name."""
    campaign, key = step.campaign, name_key(text[:200])
    for said, person in step.mentions.items():
        if name_key(said) == key:
            if not (player := campaign.player_with(person.account)):
                # Their name would tell a stranger that the bot knows them.
                raise Refusal("players.not_playing", name=said or person.name)
            return player
    for player in campaign.players:
        handles = name_key(player.handle), name_key(player.handle.removeprefix("@"))
        if key in handles or text == f"#{player.id}":
            return player
    reader = Reader(text)
    if (survivor := step.names.take(reader)) and not reader:
        return campaign.owner(survivor)
    raise Refusal("players.unknown", typed=text[:60])
