"""Copies a journal, or a range of its ticks, into one file."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from mmos_tui.history.atomic_write import replacing
from mmos_tui.history.format import records
from mmos_tui.history.format.blocks import Block, BlockPacker, Draft, States
from mmos_tui.history.format.schema import ChunkEvents, Keyframe, RecordType, SavedView
from mmos_tui.history.format.segment import check_free
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import opening_records
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.model.ticks import NEVER


def save_excerpt(
    journal: Journal,
    path: Path,
    view: SavedView,
    first: int = 0,
    last: int = NEVER,
    force: bool = False,
) -> None:
    """Write those ticks of every timeline to a file, which will open at that view."""
    name, view = printable(str(path)), _view_within(journal, view, first, last)
    if any(segment and segment.is_file(path) for segment in (*journal.segments, journal.also)):
        raise InputError(f"{name} is the recording that is open. Choose another name.")
    check_free(path, force)
    with replacing(path) as part, part.open("wb") as out:
        out.write(opening_records(journal, view))
        for timeline in journal.timelines:
            for block in _blocks_within(timeline, first, last):
                out.writelines(_records_of(timeline, block, first, last))
        out.write(records.encode(RecordType.VIEW, view))  # which makes its timeline the active one


def _view_within(journal: Journal, view: SavedView, first: int, last: int) -> SavedView:
    """Move a view into the range of the excerpt, and drop the bookmarks outside it."""
    shown = journal.timeline(view.timeline)
    spans = [(max(a, first), min(b, last)) for a, b in shown.spans()]
    wanted = shown.newest if view.tick is None else view.tick
    ticks = [max(a, min(wanted, b)) for a, b in spans if a <= b]
    if not ticks:
        raise InputError(f"There is nothing in that range. The run holds {shown.spans_in_words()}.")

    def kept(timeline: Timeline, tick: int) -> int:
        """A timeline that forks after the range is left out, and its parent stands in."""
        return (timeline if _blocks_within(timeline, first, last) else timeline.owner(tick)).id

    bookmarks = tuple(
        replace(mark, timeline=kept(timeline, mark.tick))
        for mark in view.bookmarks
        if first <= mark.tick <= last
        and (timeline := journal.timelines_by_id.get(mark.timeline))
        and timeline.block_at(mark.tick)
    )
    tick = min(ticks, key=lambda tick: abs(tick - wanted))
    return replace(view, timeline=kept(shown, max(ticks)), tick=tick, bookmarks=bookmarks)


def _blocks_within(timeline: Timeline, first: int, last: int) -> list[Block]:
    return [block for block in timeline.blocks if block.first <= last and block.last >= first]


def _records_of(timeline: Timeline, block: Block, first: int, last: int) -> Iterator[bytes]:
    """A block that is wholly inside the range is copied. Any other is packed again."""
    if first > block.first or block.last > last or any(chunk.draft for chunk in block.chunks):
        yield from _repacked(timeline, block, max(first, block.first), last)
        return
    for offset in [block.offset, *(chunk.offset for chunk in block.chunks)]:
        record = records.read_at(block.segment, offset)
        yield records.wrap(record.type, record.body)


def _repacked(timeline: Timeline, block: Block, first: int, last: int) -> Iterator[bytes]:
    reader, states, packer = FrameReader(), States(block), BlockPacker()
    if first == block.first:
        yield packer.keyframe(block.keyframe, states.keyframe)
    else:
        reader.read(block, first)
        keyframe = Keyframe(timeline.id, first, timeline.next_seq(first))
        yield packer.keyframe(keyframe, reader.packed)
    for number, chunk in enumerate(block.chunks):
        low = max(first, chunk.first)
        if ticks := [tick for tick in block.ticks(number) if low <= tick <= last]:
            high = ticks[-1]
            stored, marks = block.chunk_events(number), (chunk.draft or block.head(number)).marks
            draft = Draft(
                ChunkEvents([e for e in stored.events if low <= e.tick <= high], stored.names),
                [entry for entry in states.of_chunk(number) if low <= entry[0] <= high],
                [mark for mark in marks if low <= mark[0] <= high],
                ticks,
            )
            yield packer.chunk(low, high, draft)
