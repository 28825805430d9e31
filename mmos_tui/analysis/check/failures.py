"""Notices an adventurer whose intents keep failing."""

from collections.abc import Hashable
from dataclasses import dataclass

from mmos_tui.analysis.check.findings import Fault, Findings
from mmos_tui.model.events import Decision, IntentEnd

SAME_FAILURES = 4
SAME_DEATHS = 8  # in a dangerous world, a few deaths on one road are bad luck
ANY_FAILURES = 12


@dataclass(slots=True)
class _Streak:
    """A run of intents that all ended badly."""

    aim: Hashable
    first: int
    failures: int = 0
    deaths: int = 0  # among those failures


class Failures:
    """Follows each adventurer's intents from their decisions to their ends."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._decisions: dict[int, Decision] = {}
        self._by_intent: dict[tuple[int, str], _Streak] = {}  # until that intent succeeds
        self._in_a_row: dict[int, _Streak] = {}  # until anything succeeds

    def forgive(self, actor: int) -> None:
        self._in_a_row.pop(actor, None)

    def see_start(self, decision: Decision) -> None:
        self._decisions[decision.actor] = decision

    def see_end(self, end: IntentEnd) -> None:
        decision, key = self._decisions.pop(end.actor, None), (end.actor, end.intent)
        if decision is None or end.outcome in ("done", "dropped", "interrupted"):
            self._by_intent.pop(key, None)
            self.forgive(end.actor)
            return
        aim = decision.target, decision.label
        same = self._by_intent.get(key)
        if same is None or same.aim != aim:
            same = self._by_intent[key] = _Streak(aim, decision.tick)
        row = self._in_a_row.setdefault(end.actor, _Streak(None, decision.tick))
        same.failures += 1
        row.failures += 1
        if end.outcome == "died":
            same.deaths += 1
        if same.failures >= (SAME_DEATHS if same.deaths else SAME_FAILURES):
            streak, what = same, f"{end.intent} {decision.label}".strip()
        elif row.failures >= ANY_FAILURES:
            streak, what = row, "its intent"
        else:
            return
        detail = f"{what} failed {streak.failures} times running; last, {end.reason}"
        self._findings.note(Fault.FAILS, end.actor, streak.first, end.tick, detail)
