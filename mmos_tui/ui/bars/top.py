"""The top line: the world, the clock, and who is about."""

from mmos_tui.debug.clock import format_speed
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, ink, spread, width_of
from mmos_tui.ui.panel import Lines
from mmos_tui.ui.theme import DIM, STRONG, badge


class TopBar(Lines):
    """Names the run, and says where the clock is and what the app is doing."""

    BACKDROP = theme.ON_SHELF

    def lines(self, width: int, height: int) -> list[Line]:
        game = self.head.game
        seed = [ink(f" · {words}", DIM)] if (words := self.session.journal.seed_words) else []
        # In order of place, each with its rank: the highest is the first to go when room is short.
        parts: list[tuple[int, Line]] = [
            (3, [ink(" MMOS ", badge(theme.GOLD))]),
            (4, [ink(f" {game.name}", STRONG)]),
            (5, seed),
            (0, self._clock(is_tight=width < 60)),
            *((1, [ink(" "), *flag]) for flag in self._flags()),
            (6, self._bookmark()),
        ]
        room = width - width_of(_joined(parts)) - 3
        right = [ink(f"{w} ", DIM) for w in game.headcount(self.scene.views) if len(w) < room][:1]
        while width_of(_joined(parts)) > width and len(parts) > 1:
            parts.remove(max(reversed(parts), key=lambda part: part[0]))
        return [spread(_joined(parts), right, width)]

    def _bookmark(self) -> Line:
        head = self.head
        here = (
            m for m in self.session.bookmarks if m.tick == head.tick and head.timeline.passes(m)
        )
        return next(([ink(f"  ◆ {mark.name}", theme.CYAN)] for mark in here), [])

    def _clock(self, is_tight: bool) -> Line:
        clock, tick, gap = self.session.clock, self.head.tick, " " * (1 if is_tight else 2)
        word, style = ("RUNNING", theme.GREEN) if clock.running else ("PAUSED", theme.ORANGE)
        line = [ink(gap[1:] * 2), ink(word if is_tight else f" {word:7} ", badge(style))]
        line.append(ink(f" {format_speed(clock.speed)}", STRONG))
        if clock.is_behind and clock.reached is not None and not self.session.source.is_self_paced:
            digits = 0 if clock.reached >= 10 else 1
            line.append(ink(f" (at {clock.reached:.{digits}f}×)", theme.ORANGE))
        if (times := self.head.game.times).tick_seconds is None:
            return [*line, ink(f"{gap}tick {tick}", STRONG)]
        return [*line, ink(f"{gap}{times.format(tick)}", STRONG), ink(f"{gap}tick {tick}", DIM)]

    def _flags(self) -> list[Line]:
        session, flags = self.session, []
        if session.director.is_on:
            flags.append([ink(" "), ink(" AUTO ", badge(theme.CYAN))])
        if len(session.journal.timelines_by_id) > 1:
            here = self.head.timeline
            words = f" timeline {here.id}" * (not here.is_episode or here.id != here.episode)
            words += f" episode {here.episode}" * bool(here.before or here.after)
            flags.append([ink(words or f" timeline {here.id}", theme.VIOLET)])
        if session.status:
            flags.append([ink(f" {session.status}", theme.BLUE)])
        return flags


def _joined(parts: list[tuple[int, Line]]) -> Line:
    return [segment for _, part in parts for segment in part]
