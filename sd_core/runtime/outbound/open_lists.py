"""The lists of choices that a room has yet to answer, so that a typed number finds its own.

A decision stays open until it is taken or withdrawn. A menu, or a question that only a command
raised, gives way to the next list for the same people, and to their next command.
"""

import json

from msgspec import Struct

from sd_core.api import Campaign, Use
from sd_core.ports import Button
from sd_core.runtime.store import Store
from sd_core.runtime.store.offers import LIFETIME, StoredOffer

MENU_LIFETIME = 3600
_MOST_LISTS = 12


class _Awaited(Struct):
    """A choice that still stands, and that is not optional."""

    offer: StoredOffer
    index: int

    @property
    def owner(self) -> str:
        return self.offer.options[self.index].owner

    @property
    def is_decision(self) -> bool:
        option = self.offer.options[self.index]
        return bool(option.vote or (self.offer.topic and option.use is not Use.EACH))

    def has_lapsed(self, now: float) -> bool:
        is_put_to_someone = self.owner and self.offer.options[self.index].use is Use.ONCE
        early = 0 if self.is_decision or is_put_to_someone else LIFETIME - MENU_LIFETIME
        return now >= self.offer.expires - (0 if self.offer.confirms else early)

    def waits_for(self, home: str, *, plays: bool) -> bool:
        taken = [index for index, account in self.offer.taken if account == home]
        if self.offer.options[self.index].vote:
            return plays and not taken
        return self.owner in ("", home) and self.index not in taken


class _List(Struct):
    ref: str
    buttons: tuple[Button, ...]
    awaited: list[_Awaited]

    @property
    def owners(self) -> set[str]:
        """Those whom it was put to. "" stands for the whole room."""
        return {each.owner for each in self.awaited if each.owner} or {""}

    def gives_way_to(self, owners: set[str]) -> bool:
        return self.owners <= owners and not any(each.is_decision for each in self.awaited)


class OpenLists:
    """Those of one room. Only the refs of their messages are stored."""

    def __init__(self, store: Store, room: str) -> None:
        # A key that ends in a room's id is forgotten with that room.
        self._store, self._room, self._key = store, room, f"open lists:{room}"

    def add(self, ref: str) -> None:
        new = self._list(ref)
        kept = [old for old in self._load() if not old.gives_way_to(new.owners if new else {""})]
        self._save([new, *kept] if new else kept)

    def move_on(self, home: str) -> None:
        """This person has done something else than answer."""
        self._save([each for each in self._load() if not each.gives_way_to({home})])

    def awaiting(self, home: str, number: int, campaign: Campaign) -> tuple[Button, ...]:
        """The latest list that waits for this person, else one whose choice is open to anyone."""
        player = campaign.player_with(home)
        plays = bool(player and player.active and not player.is_out)
        anyones: tuple[Button, ...] = ()
        for each in self._load():
            own = [
                one
                for one in each.awaited
                if one.offer.campaign in ("", campaign.id) and one.waits_for(home, plays=plays)
            ]
            if any(one.is_decision or one.owner in each.owners for one in own):
                return each.buttons
            meant = [button.token for button in each.buttons[number - 1 : number]]
            if player and any(one.offer.token(one.index) in meant for one in own):
                anyones = anyones or each.buttons
        return anyones

    def _list(self, ref: str) -> _List | None:
        """None once nothing in it is awaited."""
        store = self._store
        buttons = copy.buttons if (copy := store.messages.at(self._room, ref)) else ()
        found = (store.offers.find(button.token) for button in buttons if not button.optional)
        standing = (_Awaited(*each) for each in found if each and each[0].stands(each[1]))
        awaited = [each for each in standing if not each.has_lapsed(store.clock.now())]
        return _List(ref, buttons, awaited) if awaited else None

    def _refs(self) -> list[str]:
        return list(json.loads(self._store.recall("", self._key) or "[]"))

    def _load(self) -> list[_List]:
        return list(filter(None, map(self._list, self._refs())))

    def _save(self, lists: list[_List]) -> None:
        if (refs := [each.ref for each in lists[:_MOST_LISTS]]) != self._refs():
            self._store.remember("", {self._key: json.dumps(refs) if refs else None})
