"""The selected actor's numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from math import ceil
from typing import Generic, TypeVar

from rich.segment import Segment
from rich.style import Style

from mmos_tui.debug.describe import number, value_words
from mmos_tui.model.entities import DRIVES, Actor, Adventurer, Mob
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import distance
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, flow, heading, ink, meter, spread, wrap
from mmos_tui.ui.map.picture import look_of
from mmos_tui.ui.panel import TextPanel
from mmos_tui.ui.panels.doing import doing
from mmos_tui.ui.theme import CHANGED, DIM, FAINT, STRONG, TEXT
from mmos_tui.world.world import World

A = TypeVar("A", Adventurer, Mob)

_SHORT_DRIVES = ("fight", "expl", "craft", "trade")
_DRIVE_STYLES = (theme.ORANGE, theme.CYAN, theme.GREEN, theme.GOLD)


class Figures(Generic[A]):
    """Words for an actor's values. Those that the last step changed are marked."""

    def __init__(self, actor: A, tick: int, previous: Frame | None) -> None:
        self.actor: A = actor
        self.tick, self._previous = tick, previous

    def value(self, words: Callable[[A, int], object], style: Style = TEXT) -> Segment:
        now, previous = words(self.actor, self.tick), self._previous
        before = previous.entities.get(self.actor.id) if previous else None
        # On another timeline, the same id can belong to something else.
        is_same = isinstance(before, type(self.actor)) and before.name == self.actor.name
        has_changed = previous and is_same and words(before, previous.tick) != now  # type: ignore[arg-type]
        return ink(now, CHANGED if has_changed else style)

    def pair(self, name: str, words: Callable[[A, int], object]) -> Line:
        return [ink(f"{name} ", DIM), self.value(words)]

    def gauge(self, name: str, bar: Line, words: Callable[[A, int], object]) -> Line:
        value = self.value(words)
        return [column(name, 5, DIM), *bar, ink(" " * max(1, 10 - len(value.text))), value]

    def health(self, width: int) -> Line:
        share = self.actor.hp.at(self.tick) / self.actor.max_hp
        style = theme.GREEN if share > 0.6 else theme.GOLD if share > 0.3 else theme.RED
        return self.gauge(
            "HP",
            meter(share, width - 15, style),
            lambda a, t: f"{ceil(a.hp.at(t))}/{ceil(a.max_hp)}",
        )


class StatsPanel(TextPanel):
    TAB = "Stats"

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        head, actor = self.head, self.head.actor
        if actor is None:
            who = (
                "Nobody is selected." if head.selected is None else "Not in the world at this tick."
            )
            title = "Stats" if head.selected is None else f"#{head.selected}"
            return title, wrap(f"{who} Press ] or / to pick somebody.", width, DIM)
        previous = None if self.session.clock.running else head.previous
        title = f"{actor.name} #{actor.id} · Lv {actor.level}"
        if isinstance(actor, Mob):
            lines = _mob_lines(Figures(actor, head.tick, previous), head.world, width)
            title += f" · {actor.style}"
        else:
            lines = _adventurer_lines(
                Figures(actor, head.tick, previous), head.world, width, height
            )
            title += f" · {actor.faction}" * bool(actor.faction)
        return title, lines + self._nearby(actor, width, height - len(lines))

    def _nearby(self, me: Actor, width: int, room: int) -> list[Line]:
        if room < 4 or not me.present:
            return []
        tick, world = self.head.tick, self.head.world
        here = me.walk.at(tick)
        sight = me.detection if isinstance(me, Adventurer) else world.rules.detection_range
        gaps = ((distance(here, a.walk.at(tick)), a) for a in self.head.frame.actors() if a.present)
        lines = [[], heading("Nearby", width)]
        # In order of id: sorted by distance, the rows would keep swapping.
        for gap, other in [pair for pair in gaps if pair[0] <= sight and pair[1] is not me]:
            look = look_of(other, world)
            glyph = ink(f"{look.glyph} ", Style(color=f"rgb{look.ink}".replace(" ", "")))
            who = [glyph, ink(other.name), ink(f" #{other.id} Lv {other.level}", DIM)]
            lines.append(spread(who, [doing(other), ink(f"{gap:3.0f}", DIM)], width))
        return (lines if len(lines) > 2 else [*lines, [ink("nobody", FAINT)]])[:room]


def _adventurer_lines(
    show: Figures[Adventurer], world: World, width: int, height: int
) -> list[Line]:
    me, tick, rules = show.actor, show.tick, world.rules
    need, is_top = me.rest_need.at(tick), me.level >= rules.max_level
    rest_style = theme.ORANGE if need > rules.rest_threshold else theme.BLUE
    gauges = [
        show.health(width),
        show.gauge(
            "XP",
            meter(
                1 if is_top else me.xp / (rules.xp_per_level * me.level), width - 15, theme.VIOLET
            ),
            lambda a, t: (
                "top level" if is_top else f"{a.xp:.0f}/{rules.xp_per_level * a.level:.0f}"
            ),
        ),
        show.gauge(
            "Rest",
            meter(need, width - 15, rest_style, mark=rules.rest_threshold),
            lambda a, t: f"{a.rest_need.at(t):.2f}",
        ),
    ]
    is_roomy = height >= 18
    figures = [
        show.pair("damage" if is_roomy else "dmg", lambda a, t: number(a.damage)),
        show.pair("swing", lambda a, t: f"{number(a.attack_speed)}/s"),
        show.pair("speed", lambda a, t: number(a.speed)),
        show.pair("reach", lambda a, t: number(a.reach)),
        show.pair("detect", lambda a, t: number(a.detection)),
        show.pair("gold", lambda a, t: a.gold),
        show.pair("rested", lambda a, t: a.rested_kills),
        show.pair("cooldown", lambda a, t: f"{a.cooldown.at(t):.1f}"),
        show.pair("fun", lambda a, t: number(a.fun)),
    ]
    tally = [
        show.pair("kills", lambda a, t: a.kills),
        show.pair("deaths", lambda a, t: a.deaths),
        show.pair("timeouts", lambda a, t: a.timeouts),
    ]

    def drive(name: str) -> Callable[[Adventurer, int], str]:
        is_short = width < 48 and not is_roomy
        return lambda a, t: _share(getattr(a.drives, name), is_short)

    belongings = _belongings(show, world, width, is_roomy)
    if not is_roomy:
        names = [name + " " * (width >= 38) for name in (DRIVES if width >= 44 else _SHORT_DRIVES)]
        drives = [
            [ink(short, DIM), show.value(drive(name))]
            for short, name in zip(names, DRIVES, strict=True)
        ]
        grid = _grid(figures, width)
        return [*gauges, *grid, *flow(drives, width, 1), *belongings, *_grid(tally, width)]
    half = (width - 2) // 2
    bars = [
        [
            column(name, 8, DIM),
            *meter(getattr(me.drives, name), half - 13, style),
            ink(" "),
            show.value(drive(name)),
        ]
        for name, style in zip(DRIVES, _DRIVE_STYLES, strict=True)
    ]
    return [
        *(*gauges, [], *_grid(figures + tally, width), []),
        *(heading("Drives", width), *flow(bars, width), []),
        *(heading("Belongings", width), *belongings),
    ]


def _share(value: float, is_short: bool) -> str:
    """`0.80`, or in three characters `.80`."""
    return f"{value:.2f}".removeprefix("0")[:3] if is_short else f"{value:.2f}"


def _belongings(show: Figures[Adventurer], world: World, width: int, is_roomy: bool) -> list[Line]:
    def gear(me: Adventurer, tick: int) -> str:
        worn = [key for key in (me.weapon, me.armour) if key]
        items = world.spec.items
        return ", ".join(f"{world.item_name(key)} +{number(items[key].bonus)}" for key in worn)

    def bag(me: Adventurer, tick: int) -> str:
        return ", ".join(f"{n} {world.item_name(key)}" for key, n in Counter(me.bag).items())

    rows: dict[str, Callable[[Adventurer, int], str]] = {
        "gear": gear,
        "bag": bag,
        "skills": lambda me, t: ", ".join(f"{s.profession} {s.level}" for s in me.skills),
    }
    if show.actor.memory:
        rows["memory"] = lambda me, t: value_words(dict(me.memory))
    lines = []
    for name, words in rows.items():
        text, style, _ = show.value(words)
        lead = [column(name, 8 if is_roomy else 7, DIM)]
        lines += wrap(text or "none", width, style if text and style else FAINT, lead)
    return lines


def _mob_lines(show: Figures[Mob], world: World, width: int) -> list[Line]:
    mob = show.actor
    species = world.spec.mobs[mob.species]
    figures = [
        show.pair("dmg", lambda a, t: number(a.damage)),
        show.pair("swing", lambda a, t: f"{number(species.attack_speed)}/s"),
        show.pair("speed", lambda a, t: number(a.speed)),
        show.pair("reach", lambda a, t: number(species.reach)),
        show.pair("aggro", lambda a, t: number(species.aggro)),
        show.pair("leash", lambda a, t: number(species.leash)),
    ]
    if species.kites:
        figures += [
            show.pair("comfort", lambda a, t: number(species.comfort)),
            show.pair("budget", lambda a, t: number(species.kite_budget)),
            show.pair("hold", lambda a, t: number(species.kite_recovery)),
        ]
    state = [ink("state ", DIM), show.value(lambda a, t: a.state, STRONG)]
    away = show.pair("from home", lambda a, t: f"{distance(a.walk.at(t), a.home):.1f}")
    kind = [ink("type ", DIM), ink(f"mobs.{mob.species}")]
    return [show.health(width), *flow([state, away], width), *_grid(figures, width), kind]


def _grid(items: list[Line], width: int) -> list[Line]:
    """Three to a line, in columns."""
    starts = (0, (width + 1) // 3 - 1, 2 * (width + 1) // 3 + 1)
    lines: list[Line] = []
    for index in range(0, len(items), 3):
        line: Line = []
        for start, item in zip(starts, items[index : index + 3], strict=False):
            used = sum(len(segment.text) for segment in line)
            line += [ink(" " * max(start - used, 1 if line else 0)), *item]
        lines.append(line)
    return lines
