"""Builds a frame and its events from the lines of one tick."""

from collections.abc import Callable
from typing import Any

from mmos_tui.model.as_json import same
from mmos_tui.model.entities import Entity, Setup
from mmos_tui.model.events import AnyEvent, Decision
from mmos_tui.model.feed import FeedActor, GameEvent, LogLine
from mmos_tui.model.step import Step
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.decisions import ChangeWatcher, goal_kinds, sent_decision
from mmos_tui.sources.feed.lines import Message
from mmos_tui.sources.feed.population import Population, required_key
from mmos_tui.sources.feed.problems import BadLine
from mmos_tui.sources.feed.scenery import Scenery
from mmos_tui.sources.feed.shapes import (
    DecisionLine,
    EventLine,
    HelloLine,
    MapLine,
    TickLine,
    as_name,
    check_storable,
    shaped,
)

# An event of ours has fields with these names, so the game's get a prefix.
_RENAMED = {"actor": "game_actor", "seq": "game_seq"}


class FrameBuilder:
    """Holds the state that a feed has described so far. It knows nothing of tick numbers.

    `appliers` has a function for each type of line. One that raises BadLine has changed nothing,
    while a fault in only a part of a line goes to `complain`, and the rest of the line is used.
    """

    def __init__(self, complain: Callable[[BadLine], None], up: str | None = None) -> None:
        self.entities: dict[int, Entity] = {0: Setup()}
        self.events: list[AnyEvent] = []
        self.changed: set[int] = set()
        self.population = Population(self.entities, self.changed, complain)
        self.scenery = Scenery(self.entities, self.changed, complain, up)
        self.appliers: dict[str, Callable[[Message], object]] = {
            "hello": lambda message: self.scenery.greet(shaped(message, HelloLine)),
            "map": lambda message: self.scenery.draw(shaped(message, MapLine)),
            "actor": self.population.update,
            "decision": self._decide,
            "event": self._happen,
            "tick": self._replace_population,
        }
        self._complain = complain
        self._watcher = ChangeWatcher()
        # An actor's own line may follow the line that names it, so these wait for the tick's end.
        # Each has the actors that it named at the time, since an id may pass to another meanwhile.
        self._decisions: list[tuple[FeedActor, Decision, DecisionLine, FeedActor | None]] = []
        self._happenings: list[tuple[GameEvent, object, list[FeedActor | None]]] = []
        self._as_they_died: dict[int, tuple[Any, Any, Any]] = {}

    def begin_episode(self) -> None:
        """The hello and the map stay, and the actors go."""
        self.population.begin_episode()
        self._watcher, self._as_they_died = ChangeWatcher(), {}

    def remark(self, words: str) -> None:
        """Add a line of our own to the log."""
        self.events.append(LogLine(text=words, stream="mmos"))

    def end_tick(self, tick: int, first_seq: int) -> Step:
        """Return what has happened since the last call. `entities` is then that tick's frame."""
        self._watcher.deciders.difference_update(self.population.settle_returns())
        changed = map(self.entities.get, sorted(self.changed))
        actors = [entity for entity in changed if type(entity) is FeedActor]
        for words in self.scenery.cover(actors):
            self.remark(words)
        self._finish_decisions(tick)
        self._imply_decisions(actors, tick)
        if self._as_they_died:
            self._revive(actors)
        self._finish_happenings()
        self.population.fit_to_limit()
        for number in self.changed.difference(self.entities):
            self._watcher.forget(number)
            self._as_they_died.pop(number, None)
        for seq, event in enumerate(self.events, first_seq):
            event.tick, event.seq = tick, seq
        step = Step(tick, self.events, self.changed.copy())
        self.events = []
        self.changed.clear()
        return step

    def _replace_population(self, message: Message) -> None:
        listed = shaped(message, TickLine).actors
        if listed is None:
            return
        population, here = self.population, set()
        for entry in listed:
            entry.pop("tick", None)
            try:
                if actor := population.update(entry):
                    here.add(actor.key)
            except BadLine as bad:
                self._complain(BadLine(f'in "actors", {bad.cause}', "That actor is left out."))
        for key in [key for key in population.present if key not in here]:
            population.remove(key)

    def _decide(self, message: Message) -> None:
        key, line = required_key(message.get("id")), shaped(message, DecisionLine)
        check_storable(message)
        population = self.population
        actor = population.in_this_tick(key) or population.add(key)
        decision = sent_decision(actor, line, population.id_of)
        self.changed.add(actor.id)
        self._decisions.append((actor, decision, line, population.in_this_tick(line.target)))
        self.events.append(decision)

    def _happen(self, message: Message) -> None:
        word = as_name(shaped(message, EventLine).kind)
        check_storable(message)
        if len(message) > limits.FIELDS:
            raise BadLine(f"an event may have at most {limits.FIELDS:,} fields", "It is skipped.")
        sent_id = message.pop("id", None)
        if sent_id is not None and not self.population.id_of(key := required_key(sent_id)):
            self.population.add(key)
        del message["kind"]
        fields = {_RENAMED.get(name) or as_name(name): value for name, value in message.items()}
        event = GameEvent(word=word, fields=fields)
        named = sent_id, fields.get("target"), fields.get("killer")
        self._happenings.append((event, sent_id, [*map(self.population.in_this_tick, named)]))
        self.events.append(event)

    def _finish_decisions(self, tick: int) -> None:
        for actor, decision, line, aim in self._decisions:
            decision.actor = actor.id
            if self.entities.get(actor.id) is actor:
                self._watcher.deciders.add(actor.id)
            if any(each.id is None for check in decision.trace for each in check.candidates):
                decision.trace = sent_decision(actor, line, self.population.id_of).trace
            target = line.target
            decision.goals, decision.target = goal_kinds(actor), self._id_of(aim, target)
            if target is not None:
                decision.label = self._name_of(decision.target, target)
            actor.intent, actor.decided_at = decision.intent, tick
        self._decisions = []

    def _imply_decisions(self, changed: list[FeedActor], tick: int) -> None:
        for actor in self._watcher.stirred(changed):
            if implied := self._watcher.decision_of(actor):
                if (target := actor.fields.get("target")) is not None:
                    implied.target = self.population.id_of(target)
                    implied.label = implied.label or self._name_of(implied.target, target)
                actor.intent, actor.decided_at = implied.intent, tick
                self.events.append(implied)

    def _revive(self, changed: list[FeedActor]) -> None:
        for actor in changed:
            if actor.is_dead and _has_revived(self._as_they_died[actor.id], _vitals(actor)):
                actor.is_dead = False
                del self._as_they_died[actor.id]

    def _finish_happenings(self) -> None:
        for event, key, (doer, target, killer) in self._happenings:
            event.actor = self._id_of(doer, key)
            event.target = self._id_of(target, event.fields.get("target"))
            if event.target:
                del event.fields["target"]
            if event.kind == "death":
                event.killer = self._id_of(killer, event.fields.get("killer"))
                victim = doer or self.entities.get(event.actor or 0)
                if type(victim) is FeedActor and self.entities.get(victim.id) is victim:
                    victim.is_dead, self._as_they_died[victim.id] = True, _vitals(victim)
                    self.changed.add(victim.id)
        self._happenings = []

    def _id_of(self, actor: FeedActor | None, key: object) -> int | None:
        return actor.id if actor else self.population.id_of(key)

    def _name_of(self, actor_id: int | None, key: object) -> str:
        actor = self.entities.get(actor_id or 0)
        return actor.name if type(actor) is FeedActor else as_name(key)


def _vitals(actor: FeedActor) -> tuple[Any, Any, Any]:
    return actor.fields.get("hp"), actor.fields.get("x"), actor.fields.get("y")


def _has_revived(died: tuple[Any, Any, Any], now: tuple[Any, Any, Any]) -> bool:
    """A feed has no line for a revival, so it is told from health, or failing that from a move."""
    if isinstance(now[0], int | float):
        return now[0] > 0 and not same(now, died)
    return not same(now, died)
