"""Notices an actor whose intents or actions keep failing."""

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
    """Follows adventurers' intents from their decisions to their ends, or a feed's actions."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._decisions: dict[int, Decision] = {}
        self._by_intent: dict[int, dict[str, _Streak]] = {}  # until that intent succeeds
        self._in_a_row: dict[int, _Streak] = {}  # until anything succeeds

    def forgive(self, actor: int) -> None:
        self._in_a_row.pop(actor, None)

    def forget(self, actor: int) -> None:
        self._by_intent.pop(actor, None)

    def succeed(self, actor: int, intent: str) -> None:
        self._by_intent.get(actor, {}).pop(intent, None)

    def see_failure(self, actor: int, action: str, aim: Hashable, tick: int, why: str) -> None:
        """A feed may try again on every tick, so its failures must also go on for too long."""
        same = self._count(actor, action, aim, tick)
        if same.failures >= SAME_FAILURES and tick - same.first >= self._findings.patience:
            detail = f"{action} failed {same.failures} times running{why and f'; last, {why}'}"
            self._findings.note(Fault.FAILS, actor, same.first, tick, detail)

    def _count(self, actor: int, intent: str, aim: Hashable, tick: int) -> _Streak:
        streaks = self._by_intent.setdefault(actor, {})
        if intent not in streaks or streaks[intent].aim != aim:
            streaks[intent] = _Streak(aim, tick)
        streaks[intent].failures += 1
        return streaks[intent]

    def see_start(self, decision: Decision) -> None:
        self._decisions[decision.actor] = decision

    def see_end(self, end: IntentEnd) -> None:
        decision = self._decisions.pop(end.actor, None)
        if decision is None or end.outcome in ("done", "dropped", "interrupted"):
            self.succeed(end.actor, end.intent)
            self.forgive(end.actor)
            return
        same = self._count(end.actor, end.intent, (decision.target, decision.label), decision.tick)
        row = self._in_a_row.setdefault(end.actor, _Streak(None, decision.tick))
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
