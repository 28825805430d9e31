"""Copies a journal, or a range of its ticks, into one file."""

from pathlib import Path
from secrets import token_hex

from msgspec.structs import replace

from mmos_tui.history import records
from mmos_tui.history.blocks import Block
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, Shelf, opening
from mmos_tui.history.schema import RecordType, View
from mmos_tui.history.segment import Segment
from mmos_tui.history.timeline import History
from mmos_tui.model.errors import InputError
from mmos_tui.model.step import Step
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import NEVER, format_time


def save_excerpt(
    journal: Journal, path: Path, view: View, first: int = 0, last: int = NEVER, force: bool = False
) -> None:
    """Every timeline's share of those ticks. The journal's recorder must have been flushed."""
    name, shown = printable(str(path)), journal.history(view.timeline)
    if first > last or first > shown.newest or last < shown.oldest:
        kept = f"{format_time(shown.oldest)} to {format_time(shown.newest)}"
        raise InputError(f"There is nothing in that range. The run holds {kept}.")
    if any(segment.is_file(path) for segment in journal.segments):
        raise InputError(f"{name} is the recording that is open. Choose another name.")
    if path.exists() and not (force and path.is_file()):
        raise InputError(f"{name} exists. Add --force to replace it.")

    tick = shown.nearest(max(first, min(shown.newest if view.tick is None else view.tick, last)))
    bookmarks = tuple(mark for mark in view.bookmarks if first <= mark.tick <= last)
    view = replace(view, timeline=shown.owner(last).id, tick=tick, bookmarks=bookmarks)
    # A failure half way must not cost the file that this one replaces.
    partial = path.parent / f".{token_hex(4)}.part"
    try:
        out = Segment(partial)
        out.append(opening(journal))
        for history in journal.timelines:
            for block in history.blocks:
                if block.first <= last and block.last >= first:
                    _copy_block(history, block, first, last, out)
                    out.sync()
        out.append(records.encode(RecordType.VIEW, view))
        out.sync()
        partial.replace(path)
    except InputError as error:
        raise InputError(str(error).replace(printable(str(partial)), name)) from None
    except OSError as error:
        raise InputError(f"Cannot write {name}: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()


def _copy_block(history: History, block: Block, first: int, last: int, out: Segment) -> None:
    if block.first < first or block.last > last:
        block = _trimmed(history, block, max(first, block.first), min(last, block.last))
    for offset in [block.offset, *(chunk.offset for chunk in block.chunks)]:
        out.append(block.segment.read(offset, records.read_at(block.segment, offset).end - offset))


def _trimmed(history: History, block: Block, first: int, last: int) -> Block:
    scratch, reader = Journal(), FrameReader()
    copy = scratch.add_timeline(replace(history.timeline, parent=None))
    recorder, before = Recorder(scratch, Shelf()), reader.read(block, first)
    recorder.begin(copy, before, history.next_seq(first))
    events = [event for chunk in block.chunks for event in chunk.happenings().events]
    by_tick: dict[int, Step] = {tick: Step(tick, [], set()) for tick in range(first, last + 1)}
    for event in events:
        if first <= event.tick <= last:
            by_tick[event.tick].events.append(event)
    for tick, step in by_tick.items():
        frame = reader.read(block, tick)
        was, now = before.entities, frame.entities
        step.changed.update(key for key in was.keys() | now if was.get(key) is not now.get(key))
        recorder.append(step, frame)
        before = frame
    recorder.flush()
    return copy.blocks[0]
