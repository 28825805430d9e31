"""Plays a part of a recording into a cast, GIF or video, or draws one moment of it."""

import asyncio
from collections.abc import Callable
from math import ceil

from mmos_tui.debug.clock import VIRTUAL_MAX_SPEED
from mmos_tui.debug.session import Session
from mmos_tui.export.caption_bar import shortened
from mmos_tui.export.headless import HeadlessApp
from mmos_tui.export.limits import FRAME_MS, Size, check_length
from mmos_tui.export.output import Output
from mmos_tui.export.presenter import Presenter
from mmos_tui.model.errors import InputError

_LAST_FRAME_MS = 1000  # before a GIF starts again
_CAPTION_MS = 6000


def export_replay(
    session: Session, last: int, size: Size, output: Output, reached: Callable[[int], None]
) -> None:
    """From the playhead to the tick `last`, which the recording must hold.

    If the session's director is on, its reasons are shown as captions.
    """
    speed = min(session.clock.speed, VIRTUAL_MAX_SPEED)
    seconds = session.head.game.times.seconds(last - session.head.tick) / speed
    advice = (
        f"This one would last {ceil(seconds / 60)}. "
        "Choose a part with --from and --to, or raise --speed."
    )
    check_length(seconds * 1000, output.suffix, advice)
    with output.writing():
        asyncio.run(_play(session, last, size, output, reached))


async def _play(
    session: Session, last: int, size: Size, output: Output, reached: Callable[[int], None]
) -> None:
    head, app, director = session.head, HeadlessApp(session), session.director
    presenter = Presenter(app, output, has_captions=director.is_on)
    app.workbench.map.shows_reason = False
    marks = [m for m in session.bookmarks if m.tick >= head.tick and head.timeline.passes(m)]
    marks.sort(key=lambda mark: mark.tick)
    session.notice, cut, caption_ends = None, None, 0
    async with app.opened(size):
        if head.tick < last:
            for point in session.breakpoints:
                point.enabled = False
            session.run()
        while True:
            while marks and marks[0].tick <= head.tick:
                output.mark(marks.pop(0).name)
            if output.ms >= caption_ends or (head.view and head.view.is_dead):
                presenter.caption = ""  # the reason was true at the cut, and may be no longer
            if director.is_on and director.cut is not cut:
                cut, caption_ends = director.cut, output.ms + _CAPTION_MS
                output.mark(director.reason)
                presenter.caption = shortened(director.reason, size[0])
            if head.tick >= last:
                await presenter.write(FRAME_MS if output.suffix == ".mp4" else _LAST_FRAME_MS)
                return
            await presenter.write(FRAME_MS)
            # A frame ends early on a bookmark, so that its marker shows that very tick.
            stop = min(last, marks[0].tick) if marks else last
            app.play(FRAME_MS, lambda: head.tick >= stop)  # noqa: B023 (it is called at once)
            reached(head.tick)
            if not session.clock.running:
                raise InputError(session.notice.text if session.notice else "The replay stopped.")
