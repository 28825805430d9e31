"""Writes down what a user does in the live app, as a script that plays back on the same ticks.

Time passes in the script in two ways. While the clock was paused, `wait` gives the seconds that
went by. While it ran, `play to` gives the tick that it had reached at the next key.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from textual import events
from textual.keys import key_to_character

from mmos_tui.export.limits import summary
from mmos_tui.export.origin import Origin
from mmos_tui.export.player import is_forbidden
from mmos_tui.export.prelude import Prelude, going_to
from mmos_tui.export.script import DEFAULT_WITHIN_SECONDS, is_key_name
from mmos_tui.history.atomic_write import replacing
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.ui.app import MmosApp
from mmos_tui.ui.sheets.comparison import ComparisonSheet

_PACE_SECONDS = 0.1
_CANCELLING_KEYS = "key escape", "key space", "key ctrl+c"


class Transcript:
    """Turns input into lines. A line is kept only once the app has accepted that input."""

    def __init__(
        self, app: MmosApp, origin: Origin, path: Path, clock: Callable[[], float]
    ) -> None:
        self.path, self._app, self._clock = path, app, clock
        self._session, self._head = app.session, app.session.head
        self._prelude = Prelude(app, origin, path)
        self._lines = [f"# To make a GIF (or .mp4): {origin.demo_command(path)}"]
        self._lines += [*self._prelude.lines, f"pace {_PACE_SECONDS}", ""]
        self._is_running = self._session.clock.running
        if self._is_running:
            self._lines.append("do run")
        self._began = self._written_to = clock()  # the moment up to which time is in the lines
        self._tick, self._selected = self._head.tick, self._head.selected  # after the last input
        self._timeline = self._head.timeline
        self._cut = self._session.director.cut
        self._typing: list[str] = []  # for a pending command, where its command line was opened
        self._pending: list[str] | None = None  # for the input that the app is handling
        self._pressed: tuple[int, int] | None = None  # where the mouse button went down
        self._has_clicked = False  # since the last key
        self._prompt_line: int | None = None  # where the open command line belongs in the lines
        self._search_line: int | None = None  # the first line of the input that began a search
        self._write()

    def before_input(self, event: events.Event | str) -> None:
        prompt = self._app.workbench.footer.prompt
        if isinstance(event, events.InputEvent) and event.is_forwarded:
            return
        self._pending, self._typing = None, []
        if prompt and isinstance(event, events.Key | events.Paste):
            if self._prompt_line is None:  # a click has opened it, and `key :` will stand for that
                self._prompt_line = len(self._lines) - 1
                self._lines.pop()
            # Only the finished command is kept, however it was typed, completed or recalled.
            if isinstance(event, events.Key) and event.key == "enter":
                self._pending = self._command(prompt.editor.text.strip())
        elif self._app.screen is not self._app.workbench and not isinstance(event, str):
            return
        elif isinstance(event, events.MouseDown):
            self._catch_up()
            self._pressed = int(event.x), int(event.y)
        elif isinstance(event, events.MouseUp) and self._pressed:
            (x, y), end, self._pressed = self._pressed, (int(event.x), int(event.y)), None
            self._has_clicked = True
            self._pending = [
                f"click {x} {y}" if (x, y) == end else f"drag {x} {y} {end[0]} {end[1]}"
            ]
        elif (line := self._line_for(event)) is not None:
            was_searching = self._session.task is not None
            self._catch_up()
            self._pending = [] if was_searching and line in _CANCELLING_KEYS else [line]

    def after_input(self) -> None:
        session, head, lines = self._session, self._head, self._pending
        self._pending = None
        is_typing = self._app.workbench.footer.prompt is not None
        opened_at = self._prompt_line
        if is_typing != (opened_at is not None):
            self._prompt_line = len(self._lines) if is_typing else None
        if lines is None or self._app.return_code is not None:
            return
        was_refused = session.notice and session.notice.tone == "error"
        # When the script plays, a feed's newest tick is a later one, and there may be no jump
        # from before the recording to undo.
        went_to_newest = self._prelude.is_fed and head.is_at_newest and head.tick > self._tick + 1
        if went_to_newest or (lines == ["key backspace"] and not self._app.workbench.sheet):
            lines, self._typing = self._jump_to(head.timeline, head.tick), []
        elif is_typing or was_refused or lines == ["key D"]:
            lines = []
        if not (lines or session.task):
            lines = self._arrival()
        if lines and self._typing:
            self._lines[opened_at:opened_at] = self._typing
        if session.task and self._search_line is None:
            self._search_line = len(self._lines)
        self._lines += lines
        self._written_to += _PACE_SECONDS * sum(not line.startswith("do ") for line in lines)
        if session.clock.running != self._is_running and not lines:
            self._lines.append("do run" if session.clock.running else "do pause")
        self._is_running = session.clock.running
        self._timeline, self._tick = self._timeline if session.task else head.timeline, head.tick
        if not self._has_clicked:
            self._selected = head.selected

    def notice_changes(self) -> None:
        """Note what has happened with no input: a new episode, a cut by the director, or a stop."""
        session = self._session
        if self._pending is not None or self._pressed:
            return
        if self._search_line is not None and session.task is None:
            self._search_line, self._written_to = None, self._clock()
            self._lines += self._arrival()
            self._timeline, self._tick = self._head.timeline, self._head.tick
        if (timeline := self._head.timeline) is not self._timeline and self._search_line is None:
            if self._is_running and timeline.is_episode:  # the next episode has begun
                self._play_to(self._timeline.newest)
                self._lines += self._jump_to(timeline, timeline.oldest, is_running=True)
            self._timeline, self._tick = timeline, timeline.oldest
        # A new director would choose otherwise, so the script selects whom this one chose.
        if (cut := session.director.cut) and cut is not self._cut:
            if self._is_running and cut.tick > self._tick:
                self._play_to(cut.tick)
            self._lines.append(f"do select #{cut.actor}  # {printable(cut.reason)}")
            self._cut, self._selected = cut, cut.actor
        if self._is_running and not session.clock.running:
            follows_a_key = self._lines[-1].startswith(("key ", ":")) and self._prompt_line is None
            seconds = self._head.game.times.seconds(self._head.tick - self._tick)
            if session.hit and follows_a_key and seconds < DEFAULT_WITHIN_SECONDS:
                self._lines.append("wait for breakpoint")
            else:
                self._play_to(self._head.tick)
                self._lines += [] if session.hit else ["do pause"]
            self._is_running, self._written_to, self._tick = False, self._clock(), self._head.tick

    def finish(self) -> str:
        """Write the script, and return its name, length and size."""
        self._pending = self._pressed = None
        self._catch_up()
        self._prelude.finish()
        self._write()
        return summary(self.path, round((self._clock() - self._began) * 1000))

    def _catch_up(self) -> None:
        """Add the lines that lead to this moment."""
        self.notice_changes()
        session, head, now = self._session, self._head, self._clock()
        if self._has_clicked and head.selected != self._selected and not session.director.is_on:
            # The map's camera may differ when the script plays, and a click may then miss.
            self._lines.append(f"do select #{head.selected}")
        # A slow game may finish its tick after a pause.
        may_drift = self._prelude.is_fed and not (session.hit or session.task)
        if (
            (self._has_clicked or may_drift)
            and not session.clock.running
            and head.tick != self._tick
        ):
            self._lines.append(f"do goto {head.tick}t")
        self._has_clicked, self._is_running = False, session.clock.running
        if self._search_line is not None and session.task:
            # A script would let the search finish, so it only goes to where this one has got.
            self._lines[self._search_line :] = self._jump_to(head.timeline, head.tick)
        elif self._is_running:
            self._play_to(head.tick)
        elif (seconds := round(now - self._written_to, 1)) > 0:
            self._lines.append(f"wait {seconds:g}")
        self._written_to, self._tick = now, head.tick

    def _play_to(self, tick: int) -> None:
        if self._lines[-1] != (line := f"play to {tick}t") or self._prompt_line is not None:
            self._lines.append(line)

    def _jump_to(self, timeline: Timeline, tick: int, is_running: bool = False) -> list[str]:
        """Lines that go to that moment unseen, with the present selection and clock."""
        session, selected = self._session, self._head.selected
        return [
            *going_to(session, timeline.id, tick),
            *([] if selected is None else [f"do select #{selected}"]),
            "do run" if is_running or session.clock.running else "do pause",
        ]

    def _arrival(self) -> list[str]:
        """Lines for where another game's fork, trial or restart has led, which no script makes."""
        head, sheet = self._head, self._app.workbench.sheet
        if not self._prelude.is_fed or head.timeline is self._timeline:
            return []
        pair = [each.id for each in sheet.timelines] if isinstance(sheet, ComparisonSheet) else ()
        diff = [f"do diff {pair[0]} {pair[1]}"] if pair else []
        return [*diff, *self._jump_to(head.timeline, head.tick)]

    def _command(self, text: str) -> list[str]:
        """The lines for a command that is about to be entered."""
        opened_at, was_running = self._prompt_line, self._is_running
        text = printable(text).removeprefix(":").strip()
        try:
            command = self._app.scene.commands.find(text.partition(" ")[0])
            is_wanted = not is_forbidden(command) and command.name != "director"
            # A script plays a fed run from its recording, where no game takes commands.
            is_wanted &= not (self._prelude.is_fed and command.needs)
        except InputError:
            is_wanted = False
        if not (text and is_wanted):
            self._catch_up()
            return []
        if not was_running and opened_at == len(self._lines) and " #" not in f"{text} ":
            self._written_to = self._clock()
            return [f":{text}"]
        # Time passes while it is typed, and it must take effect on this very tick.
        self._catch_up()
        self._typing = ["key :", f"type {text}"]
        return ["key enter"]

    def _line_for(self, event: events.Event | str) -> str | None:
        """None for input that a script cannot or need not repeat."""
        if isinstance(event, str):
            return self._line_for_action(event)
        match event:
            case events.Key(character="e") if self._app.workbench.current.id == "code":
                return None  # a script opens no editor
            case events.Key(character="#"):
                return "type #"
            case events.Key(character=str(character)) if event.is_printable and character != " ":
                return f"key {character}"
            case events.Key() if is_key_name(event.key):
                return f"key {event.key}"
            case events.Paste() if text := printable(" ".join(event.text.split()))[:2000]:
                return f"type {text}"
            case events.MouseScrollUp() | events.MouseScrollDown():
                way = "up" if isinstance(event, events.MouseScrollUp) else "down"
                return f"scroll {way} {int(event.x)} {int(event.y)}"
        return None

    def _line_for_action(self, action: str) -> str | None:
        """What was chosen in the palette is written as its key, or as its command."""
        if action.startswith("command('"):
            name = action.removeprefix("command('").removesuffix("')")
            return None if is_forbidden(self._app.scene.commands.find(name)) else f"do {name}"
        for key, active in self._app.workbench.active_bindings.items():
            if active.binding.action == action:
                return self._line_for(events.Key(key, key_to_character(key)))
        return None

    def _write(self) -> None:
        with replacing(self.path) as part:
            part.write_text("\n".join(self._lines) + "\n", "utf-8")
