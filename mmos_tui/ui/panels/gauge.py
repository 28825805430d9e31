"""The kite budget of the selected mob, or of the selected adventurer's opponent."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from rich.style import Style

from mmos_tui.debug.describe import named, number
from mmos_tui.history.frames import FrameReader
from mmos_tui.model.entities import Mob
from mmos_tui.model.events import AnyEvent, Fight, KitePhase
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import distance
from mmos_tui.model.ticks import TICK_SECONDS, format_time, to_ticks
from mmos_tui.query.recent import Recent
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, curve, ink, tank, wrap
from mmos_tui.ui.panel import Framed
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, FAINT, TEXT

_STYLES = {
    "READY": theme.GREEN,
    "KITING": theme.ORANGE,
    "REFUNDING": theme.BLUE,
    "HOLDING": theme.RED,
}
_CURVE_STYLES = {
    "READY": Style(color="#5f875f"),
    "KITING": Style(color="#d7875f"),
    "REFUNDING": Style(color="#5f87af"),
    "HOLDING": theme.RED,
}
_HEADROOM = 0.75  # keeps a full curve clear of the bar above it
_CURVE_TICKS = to_ticks(14)
_MEMORY_TICKS = to_ticks(180)


class Start(NamedTuple):
    """The budget on the first tick that the curve can vouch for."""

    tick: int
    state: str
    seconds: float


class GaugePanel(Framed):
    TAB = "Kite"

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="gauge")
        self._phases = Recent(("kite", "fight"), 4 * _CURVE_TICKS)
        self._fights = Recent(("fight",), _MEMORY_TICKS)
        self._commands = Recent(("command",), 4 * _CURVE_TICKS)
        self._start: tuple[object, Start] | None = None
        self._reader = FrameReader()
        self._ended: dict[tuple[int, int, int], tuple[Mob, Frame] | None] = {}

    def lines(self, width: int, height: int) -> list[Line]:
        frame, me = self.head.frame, self.head.actor
        facing = [me] if type(me) is Mob else [self.head.opponent, *self._attackers()]
        mob = next((m for m in facing if type(m) is Mob and m.kite and m.state != "dead"), None)
        if mob:
            self.label(f"Kite budget · {mob.name} #{mob.id}")
            return self._gauge(mob, frame, width, height, is_past=False)
        if past := self._last_kiter():
            self.label(f"Kite budget · {past[0].name} #{past[0].id}", "last fight")
            return self._gauge(*past, width, height, is_past=True)
        self.label("Kite budget")
        other = me if type(me) is Mob else self.head.opponent
        if type(other) is Mob and not other.kite:
            return wrap(f"None: {named({other.id: other.name}, other.id)} is melee.", width, DIM)
        return wrap("No kiting opponent. Archers and casters have a budget.", width, DIM)

    def _attackers(self) -> list[Mob]:
        selected = self.head.selected
        return [mob for mob in self.head.frame.mobs() if selected and mob.target == selected]

    def _last_kiter(self) -> tuple[Mob, Frame] | None:
        """As it was on the last tick of its fight."""
        head = self.head
        fights = (
            self._fights.up_to(head.timeline, head.selected, head.tick) if head.selected else []
        )
        # Telling a melee mob by its name saves reading a frame for each of its fights.
        names, species = self._fights.names, head.world.spec.mobs
        melee = {head.world.mob_name(key) for key in species if not species[key].kites}
        melee -= {head.world.mob_name(key) for key in species if species[key].kites}
        known, self._ended = self._ended, {}
        for fight in reversed(fights):
            if (
                type(fight) is Fight
                and fight.phase == "end"
                and names.get(fight.actor) not in melee
            ):
                key = head.timeline.id, fight.actor, fight.tick - 1
                self._ended[key] = known[key] if key in known else self._kiter_at(*key[1:])
                if self._ended[key]:
                    return self._ended[key]
        return None

    def _kiter_at(self, mob_id: int, tick: int) -> tuple[Mob, Frame] | None:
        timeline = self.head.timeline
        frame = timeline.frame(tick, self._reader) if timeline.block_at(tick) else None
        mob = frame.actor(mob_id) if frame else None
        return (mob, frame) if frame and type(mob) is Mob and mob.kite else None

    def _curve_start(self, mob: Mob, now: int) -> Start:
        """Events do not say what the budget was before history begins, or before a command."""
        timeline, first = self.head.timeline, now - 4 * _CURVE_TICKS
        commands = self._commands.up_to(timeline, None, now)
        tick = max(timeline.oldest, commands[-1].tick if commands else first, first)
        key = timeline, mob.id, tick, len(commands)
        if tick in (0, first) and not commands:
            return Start(tick, "READY", inf)
        if self._start is None or self._start[0] != key:
            then = self._kiter_at(mob.id, tick)
            kite = then[0].kite if then else None
            state = (
                "HOLDING"
                if kite and kite.exhausted
                else "KITING"
                if kite and kite.kiting
                else "READY"
            )
            self._start = key, Start(tick, state, kite.remaining.at(tick) if kite else inf)
        return self._start[1]

    def _gauge(self, mob: Mob, frame: Frame, width: int, height: int, is_past: bool) -> list[Line]:
        assert mob.kite is not None
        tick, kite, species = frame.tick, mob.kite, self.head.world.spec.mobs[mob.species]
        full, left = species.kite_budget, kite.remaining.at(tick)
        if kite.exhausted:
            state, hold = "HOLDING", kite.recovery_timer.at(tick)
            share, figure = hold / (species.kite_recovery or 1), f"{hold:.1f} s hold"
        else:
            state = "KITING" if kite.kiting else "REFUNDING" if left < full - 1e-6 else "READY"
            share, figure = (
                (left / full, f"{left:.1f}/{number(full)} s") if full else (1, "no limit")
            )
        style = theme.RULE if is_past else _STYLES[state]
        badge = ink(f"{state:^11}", DIM if is_past else theme.badge(style))
        bar = tank(share, width - 23, style)
        top = [badge, ink(" "), *bar, ink(f"{figure:>11}", DIM if is_past else TEXT)]

        if is_past:
            reason = wrap(f"The fight ended at {format_time(tick + 1)}.", width, FAINT)
        elif mob.reason and (target := frame.actor(mob.target)):
            gap = distance(mob.walk.at(tick), target.walk.at(tick))
            is_cornered = mob.plan == "back_away" and not (kite.kiting or kite.exhausted)
            words = mob.reason + ", but cornered" * is_cornered
            reason = wrap(f"{gap:.1f} tiles, {words}", width)
            if len(reason) > 1 and (height < 4 or width >= 44):
                reason = [[ink(words)]]
        else:
            reason = wrap(f"Not fighting. Comfort: {number(species.comfort)} tiles.", width, DIM)
        # The curve keeps its height whether or not the reason takes a second line.
        reason_rows = 1 if height < 4 or width >= 44 else 2
        events = self._phases.up_to(self.head.timeline, mob.id, tick)
        refund_rate, start = self.head.world.rules.kite_refund_rate, self._curve_start(mob, tick)
        samples = budget_curve(events, start, full, refund_rate, tick, width)
        points = [
            sample and (sample[0] * _HEADROOM, theme.RULE if is_past else _CURVE_STYLES[sample[1]])
            for sample in samples
        ]
        return [top, *curve(points, max(1, height - 1 - reason_rows)), *reason]


def budget_curve(
    events: list[AnyEvent], start: Start, full: float, refund_rate: float, now: int, columns: int
) -> list[tuple[float, str] | None]:
    """The budget's share over the last few seconds, rebuilt from its phases."""
    stride = max(1, round(_CURVE_TICKS / columns))
    events = [event for event in events if event.tick > start.tick]
    # Columns stand on fixed ticks, so that the curve slides and does not shimmer.
    ticks = [min(now, (now // stride + 1 - back) * stride) for back in reversed(range(columns))]
    samples: list[tuple[float, str] | None] = []
    state, since, value, index = start.state, start.tick, min(start.seconds, full), 0
    for tick in ticks:
        while index < len(events) and (event := events[index]).tick <= tick:
            index += 1
            if type(event) is KitePhase:
                state = {"start": "KITING", "exhausted": "HOLDING"}.get(event.phase, "REFUNDING")
                since, value = event.tick - (state == "KITING"), event.remaining
            elif type(event) is Fight and event.phase == "start":
                state, since, value = "READY", event.tick, full
            elif state == "KITING":
                value -= (event.tick - 1 - since) * TICK_SECONDS
                state, since = "REFUNDING", event.tick - 1
        rate = {"KITING": -1.0, "HOLDING": 0.0}.get(state, refund_rate)
        share = min(1.0, (value + rate * (tick - since) * TICK_SECONDS) / full) if full else 1.0
        shown = state if state in ("KITING", "HOLDING") else "READY" if share >= 1 else "REFUNDING"
        samples.append((max(0.0, share), shown) if tick >= start.tick else None)
    return samples
