"""The top line: the world, the clock, and who is about."""

from mmos_tui.debug.clock import format_speed
from mmos_tui.model.ticks import format_time
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, ink, spread, width_of
from mmos_tui.ui.panel import Lines
from mmos_tui.ui.theme import DIM, STRONG, badge


class TopBar(Lines):
    BACKDROP = theme.ON_SHELF

    def lines(self, width: int, height: int) -> list[Line]:
        session, frame = self.session, self.head.frame
        online = sum(me.state not in ("offline", "joining") for me in frame.adventurers())
        mobs = sum(mob.state != "dead" for mob in frame.mobs())
        # In order of place, each with its rank: the highest is the first to go when room is short.
        parts: list[tuple[int, Line]] = [
            (3, [ink(" MMOS ", badge(theme.GOLD))]),
            (4, [ink(f" {session.journal.world.name}", STRONG)]),
            (5, [ink(f" · seed {session.journal.seed}", DIM)]),
            (0, self._clock(is_tight=width < 60)),
            *((1, [ink(" "), *flag]) for flag in self._flags()),
        ]
        room = width - width_of(_joined(parts)) - 3
        counts = (f"{online} online · {mobs} mob{'s' * (mobs != 1)} ", f"{online} online ")
        right = [ink(words, DIM) for words in counts if len(words) <= room][:1]
        while width_of(_joined(parts)) > width and len(parts) > 1:
            parts.remove(max(reversed(parts), key=lambda part: part[0]))
        return [spread(_joined(parts), right, width)]

    def _clock(self, is_tight: bool) -> Line:
        clock, tick, gap = self.session.clock, self.head.tick, " " * (1 if is_tight else 2)
        word, style = ("RUNNING", theme.GREEN) if clock.running else ("PAUSED", theme.ORANGE)
        line = [ink(gap[1:] * 2), ink(word if is_tight else f" {word:7} ", badge(style))]
        line.append(ink(f" {format_speed(clock.speed)}", STRONG))
        if clock.is_behind and clock.reached is not None and not self.session.source.is_self_paced:
            digits = 0 if clock.reached >= 10 else 1
            line.append(ink(f" (at {clock.reached:.{digits}f}×)", theme.ORANGE))
        return [*line, ink(f"{gap}{format_time(tick)}", STRONG), ink(f"{gap}tick {tick}", DIM)]

    def _flags(self) -> list[Line]:
        session, flags = self.session, []
        if self.scene.is_casting:
            flags.append([ink("● REC", theme.RED + theme.BOLD)])
        if len(session.journal.timelines_by_id) > 1:
            flags.append([ink(f" timeline {self.head.timeline.id}", theme.VIOLET)])
        if session.status:
            flags.append([ink(f" {session.status}", theme.BLUE)])
        return flags


def _joined(parts: list[tuple[int, Line]]) -> Line:
    return [segment for _, part in parts for segment in part]
