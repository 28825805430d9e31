"""Reads a feed's bytes as lines, whatever their names, prefixes and order."""

from collections import deque
from collections.abc import Callable
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal

from mmos_tui.history.recorder import Recorder
from mmos_tui.model.errors import suggest
from mmos_tui.model.feed import Key, LogLine
from mmos_tui.model.text import NOT_TEXT, printable
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.doubts import ClockDoubt, Doubt, LowerTick
from mmos_tui.sources.feed.lines import LineCutter, Message, log_text, parse
from mmos_tui.sources.feed.naming import NOT_ACTORS, Naming
from mmos_tui.sources.feed.options import FeedOptions
from mmos_tui.sources.feed.plain import PlainLines
from mmos_tui.sources.feed.problems import BadLine
from mmos_tui.sources.feed.seam import Seam
from mmos_tui.sources.feed.shapes import as_name
from mmos_tui.sources.feed.ticks import TickKeeper

Stream = Literal["stdout", "stderr"]
ABOUT_EPISODES = "To begin an episode at every lower tick, add --episodes."

_LAST_OUTPUT_LINES = 12
_LEARNING_LINES = 1_000  # a stream's names are looked for in this many of its first objects
_MOST_HELD_CHARACTERS = 2**24
_MOST_UNTRIED_LINES = 64


class FeedReader(TickKeeper):
    """Takes a game's output in pieces of any size, and reads each line in our own terms."""

    def __init__(
        self, open_recorder: Callable[[str | None], Recorder], options: FeedOptions | None = None
    ) -> None:
        self.options = options or FeedOptions()
        super().__init__(open_recorder, self.options.up)
        self.on_log: Callable[[str], None] = lambda text: None
        self.last_output: deque[str] = deque(maxlen=_LAST_OUTPUT_LINES)
        self._notes: list[str] = []
        self.is_live = True
        self._naming, self._lines_to_learn = Naming(self.options), _LEARNING_LINES
        self._is_in_order = self.options.episodes  # so that a lower tick must begin an episode
        # These two are swapped as needed, so that a feed in our own form pays for neither.
        self._take_line: Callable[[str], None] = self._read_line
        self._take_message: Callable[[Message], None] = self._translate
        self._doubt: Doubt | None = None
        self._held: list[str] = []
        self._held_characters = 0
        self._is_late: bool | None = None  # the answer, while held lines are being read
        self._episode_field: object = None
        self._plain = PlainLines(self._builder.population, self._builder.changed)
        self._cutters = {"stdout": LineCutter(), "stderr": LineCutter()}
        self._seam: Seam | None = None

    @property
    def assumptions(self) -> list[str]:
        """What it has assumed so far, in a sentence or two each."""
        return [*self._notes, *self._builder.scenery.assumptions.values()]

    def read(self, data: bytes, stream: Stream = "stdout") -> None:
        lines = self._cutters[stream].cut(data)
        if stream == "stderr":
            self._log_errors(lines)
        else:
            self._read_lines(lines, are_short=len(data) < limits.LINE_CHARACTERS)
        self._limit_pending(len(data))

    def prepare(self, naming: Naming, is_in_order: bool) -> None:
        """Take what a look at the whole of a finished file has found."""
        self._naming, self._lines_to_learn = naming, 0
        self._is_in_order |= is_in_order or naming.has_wait
        self._adopt_naming()

    def read_sorted(self, number: int, line: str, leaving: Key | None) -> None:
        """Read the line with that number, which may be the last one of an actor."""
        self.line_number = number - 1
        self._read_line(line)
        if leaving is not None:
            self._leaving.append(leaving)
        self._limit_pending(len(line))

    def note(self, words: str) -> None:
        """Say, once, what has been assumed."""
        if (words := printable(words)) not in self._notes:
            self._notes.append(words)
            self._builder.remark(words)

    def end_of_file(self) -> None:
        """Take in a last line that has no line break."""
        if last := self._end_file():
            self._read_line(last, is_unfinished=True)
        self._log_errors(self._cutters["stderr"].rest())

    def start_again(self) -> None:
        """A followed file has been begun afresh, which is a new episode unless its ticks go on."""
        self._seam = Seam(self._end_file(), self._naming.translated)
        self._cutters["stdout"] = LineCutter()

    def finish(self, remark: str = "", was_cut_short: bool = False) -> None:
        self._cross_seam()
        self._release()
        super().finish(remark, was_cut_short)

    def _end_file(self) -> str:
        """Read every whole line that is left, and return the unfinished one."""
        *whole, last = self._cutters["stdout"].rest()
        self._read_lines(whole)
        self._cross_seam()
        if self._naming.message_on(last) and self._doubt:
            self._take_line(last)
            last = ""
        self._release()
        return last

    def _read_lines(self, lines: list[str], are_short: bool = False) -> None:
        """`are_short` says that only the first can be too long, so the rest may be plain."""
        if self._seam is not None:
            self._seam.hold(lines)
            if self._seam.has_told:
                self._cross_seam()
            return
        at, stride = 0, 1 if are_short else len(lines)
        while at < len(lines):
            for line in lines[at : at + stride]:
                self._take_line(line)
            taken = self._take_plain(lines, at + stride)
            # A try that fails takes time too, so a feed with few plain lines gets few tries.
            at, stride = at + stride + taken, 1 if taken else min(2 * stride, _MOST_UNTRIED_LINES)

    def _take_plain(self, lines: list[str], start: int) -> int:
        """Take the short cut for as many lines as it serves, and return their number."""
        if start >= len(lines) or self._doubt or self._take_message != self._apply:
            return 0
        end = self._plain.take(lines, start, self._tick)
        self.line_number += end - start
        self.usable_lines += end - start
        self._builder.population.allow_for(sum(map(len, lines[start:end])))
        return end - start

    def _cross_seam(self) -> None:
        seam, self._seam = self._seam, None
        if seam is None:
            return
        if seam.cut_off:
            self._read_line(seam.cut_off, is_unfinished=True)
        self._release()
        self.line_number = 0
        if not seam.continues(self._last_given):
            self.begin_episode()
        self._read_lines(seam.lines)

    def _read_line(self, line: str, is_unfinished: bool = False) -> None:
        self.line_number += 1
        try:
            message = parse(line)
            if isinstance(message, str):
                if (inner := self._naming.behind_prefix(line)) is None:
                    self._log(message, "stdout")
                    return
                message = inner
                self.note("Reading the JSON after a logger's prefix. To log it, add --no-prefix.")
            self._take_message(message)
            self._builder.population.allow_for(len(line))
            if not line.isascii() and NOT_TEXT in line:
                self.complain(BadLine("it is not UTF-8", "Each stray byte is shown as \ufffd."))
        except BadLine as bad:
            is_cut_off = is_unfinished and not line.rstrip().endswith("}")
            cut_off = BadLine("the input ends in the middle of this line", bad.detail)
            self.complain(cut_off if is_cut_off else bad)
        except Doubt as doubt:
            self.line_number -= 1
            self._doubt, self._take_line = doubt, self._hold
            self._hold(line)

    def _hold(self, line: str) -> None:
        assert self._doubt
        is_settled = self._doubt.is_settled_by(self._naming.message_on(line), self._naming)
        if is_settled and self._held:
            self._release_held()
            self._take_line(line)
            return
        self._held.append(line)
        self._held_characters += len(line) + 1
        if is_settled or self._held_characters > _MOST_HELD_CHARACTERS:
            self._release_held()

    def _release(self) -> None:
        """No more lines will come to settle a doubt."""
        while self._doubt:
            self._release_held()

    def _release_held(self) -> None:
        doubt, held = self._doubt, self._held
        self._doubt, self._held, self._held_characters = None, [], 0
        self._take_line = self._read_line
        if isinstance(doubt, LowerTick):
            self._is_late = doubt.is_late
        else:
            self._naming.choose(with_clock=True)
            self._naming.has_clock = True
            self._adopt_naming()
        for line in held:
            self._take_line(line)
        self._is_late = None

    def _adopt_naming(self) -> None:
        naming = self._naming
        for words in naming.notes:
            self.note(words)
        if naming.question:
            self.complain(BadLine("a field cannot be found by its name", naming.question))
        if "time" in naming.paths:
            self._builder.appliers["hello"]({"tick_seconds": naming.seconds.tick_seconds})
        if not (naming.paths or self._lines_to_learn):
            self._take_message = self._apply

    def _translate(self, message: Message) -> None:
        naming = self._naming
        if self._lines_to_learn:
            self._lines_to_learn -= 1
            if naming.see(message) or not self._lines_to_learn:
                naming.choose(with_clock=False)
                if naming.may_have_a_clock:
                    raise ClockDoubt
                self._adopt_naming()
        self._apply(naming.apply(message) if naming.paths else message)

    def _apply(self, message: Message) -> None:
        kind, tick = message.pop("type", None), message.pop("tick", None)
        kind = "actor" if kind is None else kind
        apply = self._builder.appliers.get(kind) if type(kind) is str else None
        if apply is None and kind != "wait":
            apply = self._as_own_type(kind, message)
        if tick is not None and (tick != self._tick or type(tick) is not int):
            given, episode = _checked_tick(tick), message.get("episode")
            if given >= self._last_given or not self._comes_late(given, episode, kind):
                self._go_to(given)
                self._episode_field = self._episode_field if episode is None else episode
        if apply is None:
            self._take_wait(message.get("error"))
            return
        if message or tick is None:  # a line may give a tick and nothing else
            apply(message)
        self.usable_lines += 1

    def _comes_late(self, tick: int, episode: object, kind: object) -> bool:
        """Whether a lower tick is a late line, and not a new episode. It may raise a doubt."""
        if self._is_in_order or kind in ("hello", "wait"):
            return False
        is_late = self._is_late
        if episode is not None and self._episode_field is not None:
            is_late = episode == self._episode_field
        elif is_late is None:
            if self.wait_count or (self.is_live and self._naming.has_hello):
                return False  # the game may be waiting for us
            raise LowerTick(tick, self._last_given, self._first_given)
        if is_late:
            self.note(f"A late line counts for the tick that it arrives in. {ABOUT_EPISODES}")
        return is_late

    def _log(self, text: str, stream: Stream) -> None:
        if text:
            self._builder.events.append(LogLine(text=text, stream=stream))
            self.last_output.append(text)
            self.on_log(text)

    def _log_errors(self, lines: list[str]) -> None:
        for line in lines:
            self._log(log_text(line.replace("\0", "")), "stderr")  # `over_ssh` sends NULs

    def _as_own_type(self, kind: object, message: Message) -> Callable[[Message], object]:
        """Keep the game's own type as the actor's kind, or else raise BadLine."""
        word = as_name(kind)
        is_actor = message.get("id") is not None and message.get("kind") is None
        if is_actor and isinstance(kind, str | int | float) and not _is_misspelt(word):
            message["kind"] = kind
            self.note('Reading "type" as kind. To change that, add --field NAME=type.')
            return self._builder.appliers["actor"]
        known = [*self._builder.appliers, "wait"]
        hint = suggest(word.lower(), known) or ' What sort of actor or event it is goes in "kind".'
        flag = " If it is your own, add --field kind=type." if is_actor else ""
        cause = f'"type" must be one of {", ".join(known)}'
        raise BadLine(cause, f'This is "{word}", so the line is skipped.{hint}{flag}')


@lru_cache(maxsize=1024)
def _is_misspelt(word: str) -> bool:
    """The test is strict, since a "hero" is no "hello", and a "tractor" no "actor"."""
    alike = [ours for ours in (*NOT_ACTORS, "actor") if ours[0] == word[:1].lower()]
    return bool(get_close_matches(word.lower(), alike, cutoff=0.8))


def _checked_tick(tick: object) -> int:
    if type(tick) is float and tick.is_integer():
        tick = int(tick)
    if type(tick) is not int or not 0 <= tick <= limits.TICK:
        cause = '"tick" must be a whole number, from 0 up to 2^53 - 1'
        hint = " If it is in seconds, add --field time=tick." if type(tick) is float else ""
        if type(tick) is str:
            hint = " For seconds, 12:00:30 or 2025-03-01T12:00:30, use --field time=NAME."
        raise BadLine(cause, f"This is {as_name([tick])[1:-1]}, so the line is skipped.{hint}")
    return tick
