"""Collects the evidence that one branch gives, and checks that it can be stored."""

from math import isfinite

from msgspec import Struct, field
from msgspec.structs import replace

from mmos_tui.model.entities import Scalar
from mmos_tui.model.evidence import Candidate, Check
from mmos_tui.sim.brain.intents import Intent

MAX_CANDIDATES = 12
MAX_VALUES = 32
MAX_TEXT = 300


class TraceBuilder(Struct):
    reasons: list[str] = field(default_factory=list)
    inputs: dict[str, Scalar] = field(default_factory=dict)
    candidates: list[Candidate] = field(default_factory=list)
    roll: tuple[str, float, float] | None = None  # purpose, roll, chance

    def close(self, branch: str, intent: Intent | None) -> Check:
        purpose, roll, chance = self.roll or (None, None, None)
        reason = "; ".join(self.reasons) or ("applies" if intent else "does not apply")
        return Check(
            branch,
            intent is not None,
            reason[:MAX_TEXT],
            roll,
            chance,
            purpose,
            self.inputs or None,
            self._shortlist(intent) if self.candidates else (),
        )

    def _shortlist(self, intent: Intent | None) -> tuple[Candidate, ...]:
        shortlist = self.candidates[:MAX_CANDIDATES]
        if intent is not None:
            target, places = intent.target, [goal.to for goal in intent.goals if goal.to]
            for index, found in enumerate(self.candidates):
                if (
                    found.id == target
                    if found.id
                    else found.at in places or found.name == intent.name
                ):
                    shortlist[min(index, MAX_CANDIDATES - 1)] = replace(found, chosen=True)
                    break
        return tuple(shortlist)


def check_values(what: str, values: dict[str, Scalar]) -> None:
    """Raise unless a user's memory or inputs are small and plain enough to journal."""
    if len(values) > MAX_VALUES:
        raise ValueError(f"{what} holds {len(values)} values, and the limit is {MAX_VALUES}")
    for key, value in values.items():
        if type(key) is not str or not (value is None or type(value) in (bool, int, float, str)):
            raise TypeError(
                f"{what}[{key!r}] is a {type(value).__name__}: keys must be text, and values "
                "a number, text, True, False or None"
            )
        if isinstance(value, str) and len(value) > MAX_TEXT:
            raise ValueError(f"{what}[{key!r}] is longer than {MAX_TEXT} characters")
        if isinstance(value, int | float) and not (abs(value) < 2**63 and isfinite(value)):
            raise ValueError(f"{what}[{key!r}] is {value}, which cannot be stored")
