"""Plays a part of a recording into a cast or GIF, or draws one moment of it."""

import asyncio
from collections.abc import Callable
from math import ceil

from mmos_tui.debug.clock import VIRTUAL_MAX_SPEED
from mmos_tui.debug.session import Session
from mmos_tui.export.limits import Size, check_length
from mmos_tui.export.output import Output
from mmos_tui.export.reel import Reel
from mmos_tui.export.stage import FRAME_MS, Stage
from mmos_tui.model.errors import InputError
from mmos_tui.model.ticks import to_seconds

_LAST_FRAME_MS = 1000  # before a GIF starts again


def film(
    session: Session, last: int, size: Size, output: Output, reached: Callable[[int], None]
) -> None:
    """From the playhead to the tick `last`, which the recording must hold."""
    speed = min(session.clock.speed, VIRTUAL_MAX_SPEED)
    seconds = to_seconds(last - session.head.tick) / speed
    advice = (
        f"This would take {ceil(seconds / 60)}. "
        "Choose a part with --from and --to, or raise --speed."
    )
    check_length(seconds * 1000, output.suffix, advice)
    with output.writing() as reel:
        asyncio.run(_play(session, last, size, reel, reached))


async def _play(
    session: Session, last: int, size: Size, reel: Reel, reached: Callable[[int], None]
) -> None:
    head, stage = session.head, Stage(session)
    marks = [m for m in session.bookmarks if m.tick >= head.tick and head.timeline.passes(m)]
    marks.sort(key=lambda mark: mark.tick)
    session.notice = None
    async with stage.lit(size):
        if head.tick < last:
            for point in session.breakpoints:
                point.enabled = False
            session.run()
        while True:
            while marks and marks[0].tick <= head.tick:
                reel.mark(marks.pop(0).name)
            is_over = head.tick >= last
            reel.show(await stage.settle(), _LAST_FRAME_MS if is_over else FRAME_MS)
            if is_over:
                return
            # A frame ends early on a bookmark, so that its marker shows that very tick.
            stop = min(last, marks[0].tick) if marks else last
            stage.play(FRAME_MS, lambda: head.tick >= stop)  # noqa: B023 (it is called at once)
            reached(head.tick)
            if not session.clock.running:
                raise InputError(session.notice.text if session.notice else "The replay stopped.")
