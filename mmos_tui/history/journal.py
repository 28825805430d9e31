"""The index of a run: which timelines it has, and where each of their records stands."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import msgpack
from msgspec.structs import replace

from mmos_tui.history.format import records
from mmos_tui.history.format.blocks import Block, Chunk
from mmos_tui.history.format.packing import Packer, Part, RecordingError, Unpacker, damage, decode
from mmos_tui.history.format.records import Flaw, Record
from mmos_tui.history.format.schema import (
    ChunkHead,
    Header,
    Keyframe,
    RecordType,
    SavedView,
    StoredBrain,
    StoredWorld,
    TimelineOrigin,
)
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError
from mmos_tui.model.frame import Frame
from mmos_tui.model.text import printable
from mmos_tui.model.version import RULES, VERSION

# Each game is imported only when it is needed, since that is much of a command's start.
if TYPE_CHECKING:
    from mmos_tui.game.description import Game
    from mmos_tui.game.feed.game import FeedGame
    from mmos_tui.world.world import World

_MOST_IDS_LISTED = 12
# For each type of record, its head and how many parts it has at least.
_LAYOUTS: dict[int, tuple[msgpack.Decoder[Any], int]] = {
    RecordType.HEADER: (msgpack.Decoder(Header), 1),
    RecordType.TIMELINE: (msgpack.Decoder(TimelineOrigin), 0),
    RecordType.KEYFRAME: (msgpack.Decoder(Keyframe), 1),
    RecordType.CHUNK: (msgpack.Decoder(ChunkHead), 2),
    RecordType.VIEW: (msgpack.Decoder(SavedView), 0),
    RecordType.BRAIN: (msgpack.Decoder(StoredBrain), 0),
}


class Journal:
    """A run's history: its timelines, its game, and the files that hold its frames and events.

    It keeps only an index in memory. A `Recorder` adds to it.
    """

    def __init__(self) -> None:
        self.header = Header("", 0, VERSION)
        self.packed_world: Part | None = None
        self.segments: list[Segment] = []
        self.also: Segment | None = None  # the file of `--record`, which is written as well
        self.timelines_by_id: dict[int, Timeline] = {}
        self.brains: dict[str, StoredBrain] = {}
        self.view: SavedView | None = None
        self.highest_id = 0  # of any timeline
        self.active = 1  # the timeline that was last written or looked at
        self.flaws: list[Flaw] = []
        self._followed: Segment | None = None  # the last segment that was read
        self._scanned = 0
        self._reader = FrameReader()  # one for all timelines, since it holds a block in memory
        self._last_block: Block | None = None

    @staticmethod
    def begin(world: World, seed: int) -> Journal:
        """An empty journal, for a `Recorder` to fill."""
        journal = Journal()
        journal.header = Header(world.name, seed, VERSION)
        stored = StoredWorld(msgspec.to_builtins(world.spec), world.source)
        journal.packed_world = Packer().pack(stored)
        journal.world = world
        journal.add_timeline(TimelineOrigin())
        return journal

    @staticmethod
    def begin_feed(name: str) -> Journal:
        """An empty journal for another game. Its timelines come from `Recorder.begin_episode`."""
        journal = Journal()
        journal.header = Header(name, 0, VERSION, is_feed=True)
        journal.packed_world = Packer().pack(StoredWorld({}, ""))
        return journal

    @staticmethod
    def open(path: Path) -> Journal:
        """Read a recording. `warning` says what is wrong with one that opens only in part."""
        journal = Journal()
        journal._read(Segment.open(path))
        return journal._checked()

    @staticmethod
    def open_segments(paths: Sequence[Path]) -> Journal:
        """Read a live run, whose process may be dropping or starting a segment just now."""
        journal = Journal()
        for path in paths:
            try:
                journal._read(Segment.open(path))
            except InputError:
                if path == paths[-1] and not journal.segments:
                    raise
                if path != paths[-1] and path.exists():
                    journal.flaws.append(Flaw(printable(str(path)), 0, 0))
        journal.flaws = [flaw for flaw in journal.flaws if not flaw.is_unfinished]
        return journal._checked()

    @property
    def seed(self) -> int:
        return self.header.seed

    @property
    def seed_words(self) -> str:
        """Such as `seed 7`. A feed has none."""
        return "" if self.header.is_feed else f"seed {self.seed}"

    def brain_in(self, frame: Frame) -> StoredBrain | None:
        """The user's brain that is in force."""
        return self.brains.get(frame.setup.brain or "")

    def episodes(self) -> list[Timeline]:
        """The timelines that make up the whole run, in order. The built-in game's has only one."""
        return self.timeline().whole_run()

    @cached_property
    def world(self) -> World:
        """The world as it was at the start. A frame's `setup` lists the changes since."""
        from mmos_tui.world.spec import WorldSpec
        from mmos_tui.world.world import World

        if self.header.is_feed:
            raise InputError("This run comes from another game's feed, so it has no world file.")
        if self.packed_world is None:
            raise RecordingError(f"{self._flaw_words()}, and its world is lost.")
        stored = decode(msgpack.Decoder(StoredWorld), Unpacker().unpack(self.packed_world))
        try:
            # Keys that the schema lacks, such as retired settings, are passed over.
            return World(msgspec.convert(stored.spec, WorldSpec), stored.source)
        except (ValueError, LookupError, AssertionError, msgspec.MsgspecError) as error:
            raise damage(f"its world cannot be read: {error}") from None

    @cached_property
    def game(self) -> Game:
        """The description of the game that these frames come from."""
        if self.header.is_feed:
            return self._feed_game
        from mmos_tui.game.builtin.game import BuiltInGame

        return BuiltInGame(self.world)

    @cached_property
    def _feed_game(self) -> FeedGame:
        from mmos_tui.game.feed.game import FeedGame

        game = FeedGame(self.header.world, Frame(0, {}))
        for timeline in self.timelines:
            if not next(timeline.later_episodes(), None):
                game.keep_extent()
                game.catch_up(timeline.frame(timeline.newest, FrameReader()))
        return game

    def other_rules(self, frame: Frame) -> str | None:
        """The release whose rules made that frame, if they are not those of this release."""
        release = frame.setup.rules or self.header.engine
        return None if self.header.is_feed or release == RULES else printable(release)

    def note_on_rules(self, frame: Frame) -> str:
        """What to tell a user who simulates on from that frame, if its rules are not today's."""
        if release := self.other_rules(frame):
            return f"mmos {release} recorded this run. It goes on under the rules of {VERSION}."
        return ""

    @property
    def timelines(self) -> list[Timeline]:
        """The timelines that have at least one frame of their own."""
        return [timeline for timeline in self.timelines_by_id.values() if timeline.blocks]

    def timeline(self, timeline_id: int | None = None) -> Timeline:
        """One timeline. By default the last active, or a feed's first if none was looked at."""
        if timeline_id is None:
            return self.timelines[0] if self.header.is_feed and not self.view else self.last_active
        if (wanted := self.timelines_by_id.get(timeline_id)) and wanted.blocks:
            return wanted
        kept = [timeline.id for timeline in self.timelines]
        raise InputError(f"There is no timeline {timeline_id}. {_listed(kept)}.")

    @property
    def last_active(self) -> Timeline:
        """The timeline that was last written or looked at."""
        active = self.timelines_by_id.get(self.active)
        return active if active and active.blocks else max(self.timelines, key=lambda t: t.id)

    def note_on_episode(self, timeline: Timeline) -> str:
        """What to tell a user who has chosen no episode, if there are several."""
        run = timeline.whole_run()
        return f"This is episode {timeline.episode} of {run[-1].episode}." if run[1:] else ""

    @property
    def warning(self) -> str | None:
        """What is wrong with a recording that opened only in part."""
        if not self.flaws and self.packed_world:
            return None
        lost = "" if self.packed_world else ", and its world is lost"
        return f"{self._flaw_words()}{lost}. Intact: {self.timeline().spans_in_words()}."

    def catch_up(self) -> None:
        """Take in what another process has written since."""
        if self._followed:
            self._followed.look_again()
            self.flaws = [flaw for flaw in self.flaws if not flaw.is_unfinished]
            scanned = self._scanned
            self._scan(self._followed)
            if self.header.is_feed and self._scanned > scanned:
                self._feed_game.catch_up(self._newest_frame())

    def add_timeline(self, origin: TimelineOrigin) -> Timeline:
        known = self.timelines_by_id
        if origin.id in known:
            return known[origin.id]
        parent = known.get(origin.parent or 0)
        timeline = Timeline(origin, parent, self._reader, self.header.is_feed)
        if parent and origin.follows is None:
            timeline.before, timeline.episode = parent.before, parent.episode
        elif timeline.is_episode and (before := known.get(origin.follows or self.highest_id)):
            timeline.before, timeline.episode, before.after = before, before.episode + 1, timeline
        self.highest_id, known[origin.id] = max(self.highest_id, origin.id), timeline
        return timeline

    def forget(self, segment: Segment) -> None:
        """Take a segment out of the index, when a saved run is trimmed."""
        self.segments.remove(segment)
        for timeline in self.timelines_by_id.values():
            timeline.forget(segment)

    def _newest_frame(self) -> Frame:
        """The last frame of a feed's latest episode."""
        timeline = max(self.timelines, key=lambda timeline: timeline.id, default=None)
        return timeline.frame(timeline.newest, FrameReader()) if timeline else Frame(0, {})

    def _read(self, segment: Segment) -> None:
        if flaw := records.check_preamble(segment):
            self.flaws.append(flaw)
        self.segments.append(segment)
        self._followed, self._scanned, self._last_block = segment, len(records.PREAMBLE), None
        self._scan(segment)

    def _scan(self, segment: Segment) -> None:
        for found in records.scan(segment, self._scanned):
            if isinstance(found, Flaw):
                self.flaws.append(found)
                if found.is_unfinished:
                    return
            # Records that depend on a lost one are unusable too, and are not reported again.
            elif not self._take(segment, found) and not self.flaws:
                self.flaws.append(Flaw(segment.name, found.offset, found.end))
            self._scanned = found.end

    def _take(self, segment: Segment, record: Record) -> bool:
        """Add a record to the index. Returns False if it is damaged or out of place."""
        if record.type not in _LAYOUTS:
            return True
        decoder, part_count = _LAYOUTS[record.type]
        try:
            contents = record.contents()
            head, parts = decode(decoder, contents.head), contents.parts
        except RecordingError:
            return False
        records.check_size(segment, record.offset, sum(abs(part.size) for part in parts))
        if len(parts) < part_count:
            return False
        match head:
            case Header() if self.packed_world is None:
                self.header, self.packed_world = head, parts[0]
            case TimelineOrigin():
                self.add_timeline(head)
            case Keyframe():
                return self._take_keyframe(Block(segment, record.offset, head))
            case ChunkHead():
                block = self._last_block
                if block is None or not _follows(head, block):
                    return False
                block.chunks.append(
                    Chunk(head.first, head.last, record.offset, head.ticks is not None)
                )
                self.timelines_by_id[head.timeline].add_marks(head.marks)
            case SavedView():
                self.view, self.active = head, head.timeline
            case StoredBrain():
                self.brains[head.digest] = head
        return True

    def _take_keyframe(self, block: Block) -> bool:
        # If the record of its timeline was lost, it gets a timeline with no parent.
        timeline = self.add_timeline(TimelineOrigin(block.keyframe.timeline))
        self._last_block = None
        if block.first < (timeline.newest if timeline.blocks else timeline.origin.fork_tick):
            return False
        timeline.blocks.append(block)
        self._last_block, self.active = block, timeline.id
        return True

    def _checked(self) -> Journal:
        kept = [timeline.id for timeline in self.timelines]
        if not kept:
            raise RecordingError(f"{self._flaw_words()}, and no frame of it is intact.")
        if self.view and self.view.timeline not in kept:
            self.view = replace(self.view, timeline=self.last_active.id, tick=None)
        return self

    def _flaw_words(self) -> str:
        for flaw in self.flaws:
            if not flaw.is_unfinished:
                return f"{flaw.file} is damaged at byte {flaw.offset:,}"
        if self.timelines and self.packed_world is None:
            return f"{self.segments[-1].name} is damaged"
        return f"{self.segments[-1].name} is truncated, or still being written"


def _follows(head: ChunkHead, block: Block) -> bool:
    """Whether a chunk is the next one of that block, with none lost in between."""
    keyframe = block.keyframe
    expected = keyframe.timeline, keyframe.tick, len(block.chunks)
    in_place = (head.timeline, head.keyframe, head.number) == expected
    return in_place and block.last <= head.first <= min(block.last + 1, head.last)


def _listed(ids: list[int]) -> str:
    if len(ids) == 1:
        return f"The only one is {ids[0]}"
    if len(ids) > _MOST_IDS_LISTED:
        return f"There are {len(ids):,}, from {min(ids)} to {max(ids)}"
    return f"There are {', '.join(map(str, ids))}"
