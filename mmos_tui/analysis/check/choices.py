"""Watches adventurers' decisions for flickers and cycles."""

from math import inf

from mmos_tui.analysis.check.cycles import ChoiceCycles
from mmos_tui.analysis.check.findings import Findings
from mmos_tui.analysis.check.flicker import CHOICE_FLICKER, Flicker
from mmos_tui.model.entities import Adventurer
from mmos_tui.model.events import Decision, Hit
from mmos_tui.query.scanning import Scan

_FEWEST_DECISIONS = CHOICE_FLICKER[0]  # that can make any finding


class Choices:
    """Holds each adventurer's decisions back until there are enough to make a finding.

    Nearly always it makes progress before then, and they need never be studied.
    """

    def __init__(self, scan: Scan, findings: Findings) -> None:
        self._scan = scan
        self._flicker = Flicker(findings, scan.times, [CHOICE_FLICKER])
        self._cycles = ChoiceCycles(scan, findings)
        self._held: dict[int, list[Decision]] = {}
        self._studied: set[int] = set()
        self._best_blows: dict[int, dict[int, float]] = {}  # the least health left to each target

    def see(self, decision: Decision) -> None:
        actor = decision.actor
        if actor in self._studied:
            self._study(decision)
        else:
            held = self._held.setdefault(actor, [])
            held.append(decision)
            if len(held) >= _FEWEST_DECISIONS:
                self._study_held(actor)

    def see_hit(self, hit: Hit) -> None:
        """Any blow ends a flicker. It ends a cycle if it leaves the target weaker than ever."""
        actor = hit.actor
        best = self._best_blows.setdefault(actor, {})
        if hit.hp < best.get(hit.target, inf):
            best[hit.target] = hit.hp
            self._start_afresh(actor)
        else:
            self._study_held(actor)
            self._flicker.forgive(actor)

    def forgive(self, actor: int) -> None:
        self._best_blows.pop(actor, None)
        self._start_afresh(actor)

    def _start_afresh(self, actor: int) -> None:
        self._held.pop(actor, None)
        if actor in self._studied:
            self._studied.remove(actor)
            self._flicker.forgive(actor)
            self._cycles.forgive(actor)

    def _study_held(self, actor: int) -> None:
        self._studied.add(actor)
        for decision in self._held.pop(actor, ()):
            self._study(decision)

    def _study(self, decision: Decision) -> None:
        choice = self._words(decision)
        self._cycles.see(decision, choice)
        if choice is None:
            self._flicker.forgive(decision.actor)
        else:
            self._flicker.see(decision.actor, decision.tick, f'"{choice}"')

    def _words(self, decision: Decision) -> str | None:
        """The intent and its aim, or None for the built-in wander, whose aim is random."""
        intent, aim = decision.intent, decision.label
        if decision.target:
            aim = f"{aim} #{decision.target}".strip()
        elif decision.branch == "wander" == intent:
            return None
        elif intent not in self._scan.game.intents:
            # A user's intent may give one label, or none, to many aims.
            me = self._scan.frame(decision.tick).actor(decision.actor)
            goals = me.goals if isinstance(me, Adventurer) else ()
            aim = next((goal.label for goal in goals if goal.to), aim)
        return f"{intent} {aim}".strip()
