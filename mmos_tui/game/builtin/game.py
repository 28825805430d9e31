"""Describes a run of the built-in game."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import Any

from msgspec.structs import asdict

from mmos_tui.game.board import Board
from mmos_tui.game.builtin import causes
from mmos_tui.game.builtin.fields import ADVENTURER_FIELDS, MOB_FIELDS
from mmos_tui.game.builtin.names import BRANCHES, BRANCHES_OF_INTENT, MOB_BRANCHES
from mmos_tui.game.builtin.views import ACTIVITY_WORDS, AdventurerView, MobView, view_of
from mmos_tui.game.builtin.words import event_fields, words_in
from mmos_tui.game.causes import Steps, Transition
from mmos_tui.game.description import Game, GameNames
from mmos_tui.game.fields import Field
from mmos_tui.game.view import ActorView
from mmos_tui.model.entities import Adventurer
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import distance
from mmos_tui.model.ticks import TENTHS
from mmos_tui.model.words import plural
from mmos_tui.world.settings import tuned
from mmos_tui.world.world import World

# Looking for the best opening among more pairs than this would delay the first frame.
_OPENING_PAIRS = 20_000

# A field that both have can hold the words of either.
ACTOR_FIELDS = ADVENTURER_FIELDS | {
    name: replace(
        field, words=tuple(dict.fromkeys(ADVENTURER_FIELDS.get(name, field).words + field.words))
    )
    for name, field in MOB_FIELDS.items()
}


class BuiltInNames(GameNames):
    """They are the same in every world."""

    has_mobs = True
    named_conditions: Mapping[str, str] = {
        "timeout": 'kind == "intent_end" and outcome == "timeout"',
        "failure": 'kind == "intent_end" and outcome == "failed"',
        "death": 'kind == "death" and me.type == "adventurer"',
        "level-up": 'kind == "level_up"',
        **dict.fromkeys(("spent", "exhausted"), 'kind == "kite" and phase == "exhausted"'),
    }
    fields_by_type: Mapping[str, Mapping[str, Field]] = {
        "adventurer": ADVENTURER_FIELDS,
        "mob": MOB_FIELDS,
    }
    branches, mob_branches, intents = BRANCHES, MOB_BRANCHES, BRANCHES_OF_INTENT
    fields = ACTOR_FIELDS

    @property
    def event_fields(self) -> Mapping[str, Sequence[Field]]:
        return event_fields()


BUILT_IN = BuiltInNames()


class BuiltInGame(BuiltInNames, Game):
    """Adventurers and mobs, in one world."""

    ends_intents, activity_words, length_word = True, ACTIVITY_WORDS, "tiles"
    times = TENTHS
    usual_gauge = (
        "Kite budget",
        "Archers and casters kite: they back away while they fire, until this budget runs out.",
    )

    def __init__(self, world: World) -> None:
        self._stored = world
        self._changes: object = ()
        self._board = Board(world.land.terrain, world)
        self._tuned = world

    @property
    def name(self) -> str:
        return self._stored.name

    @property
    def words(self) -> Mapping[str, Collection[str]]:
        return words_in(self._stored)

    def headcount(self, views: Sequence[ActorView]) -> list[str]:
        online = f"{sum(view.is_principal and view.is_online for view in views)} online"
        mobs = sum(not (view.is_principal or view.is_dead) for view in views)
        return [f"{online} · {plural(mobs, 'mob')}", online]

    def view(self, frame: Frame, actor_id: int | None) -> ActorView | None:
        return view_of(frame, actor_id, self.world)

    def views(self, frame: Frame) -> list[ActorView]:
        world_at = self.world
        return [
            AdventurerView(actor, frame, world_at)
            if isinstance(actor, Adventurer)
            else MobView(actor, frame, world_at)
            for actor in frame.actors()
        ]

    def world(self, frame: Frame) -> World:
        changes = frame.setup.changes
        if changes != self._changes:
            self._changes, self._tuned = changes, tuned(self._stored, changes)
            self._board = Board(self._board.terrain, self._tuned)
        return self._tuned

    def board(self, frame: Frame) -> Board:
        self.world(frame)
        return self._board

    def state(self, frame: Frame) -> dict[str, Any]:
        state, sites = super().state(frame), self._stored.spec.nodes
        return state | {
            "boats": [
                {"x": actor["x"], "y": actor["y"], "passenger": actor["id"]}
                for actor in state["actors"]
                if actor["state"] == "sailing"
            ],
            "nodes": [
                {
                    "id": node.id,
                    "profession": sites[node.site].profession,
                    "level": sites[node.site].level,
                    "x": sites[node.site].at[0] + 0.5,
                    "y": sites[node.site].at[1] + 0.5,
                    "stocked": node.refills_at is None,
                }
                for node in frame.nodes()
            ],
            "listings": [asdict(listing) for listing in frame.listings()],
            "changes": dict(frame.setup.changes),
            "brain": frame.setup.brain,
            "rules": frame.setup.rules,
        }

    def explain(self, tick: Transition) -> Steps:
        return causes.explain(tick)

    def opening_actor(self, frame: Frame) -> int | None:
        """The adventurer that is likeliest to meet a kiting mob soon."""
        kiters = [mob.walk.at(frame.tick) for mob in frame.mobs() if mob.kite and mob.present]

        def nearest_kiter(me: Adventurer) -> float:
            here = me.walk.at(frame.tick)
            gaps = (distance(here, there) for there in kiters)
            return min(gaps, default=0.0) if me.state in ("joining", "online") else inf

        candidates = frame.adventurers()[: 1 + _OPENING_PAIRS // (1 + len(kiters))]
        best = min(candidates, key=nearest_kiter, default=None)
        return best.id if best else super().opening_actor(frame)
