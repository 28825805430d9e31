"""A small app with the real one's status line, for testing the terminal layer by itself.

Usage: stand_in.py [--ascii] [--heavy] [--paused]. With SAVED_TO set, it saves to that file.
"""

import os
import pdb
import random
import sys
from pathlib import Path
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual.containers import Horizontal
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Static

from mmos_tui.ui.terminal import TerminalApp

SHADES = [Style(color=f"color({70 + n})", bgcolor=f"color({232 + n})") for n in range(8)]


class Field(Widget):
    """Shaded terrain through the line API. Each line is drawn from a seed of its own."""

    def __init__(self):
        super().__init__()
        self.seeds = {}

    def stir(self, y, seed):
        self.seeds[y] = seed
        self.refresh(Region(0, y, self.size.width, 1))

    def render_line(self, y):
        dice = random.Random(self.seeds.get(y, 0) * 1000 + y)
        glyphs = dice.choices("≈♣.,^", k=self.size.width)
        return Strip(map(Segment, glyphs, dice.choices(SHADES, k=len(glyphs))))


class Dialog(ModalScreen):
    BINDINGS: ClassVar = [("escape", "dismiss")]

    def compose(self):
        yield Static("A dialog 漢字")


class StandIn(TerminalApp):
    CSS = """
    Screen { layers: base over; }
    #status { height: 1; dock: top; }
    Field { border: heavy #ffd700; width: 1fr; height: 1fr; }
    #side { border: round #5f87af; width: 24; height: 1fr; }
    #overlay { layer: over; display: none; width: 9; height: 3; background: #d7d7af; }
    Dialog { align: center middle; }
    Dialog Static { width: 21; height: 5; border: double white; }
    """

    def __init__(self, *, ascii_only=False, heavy=False, paused=True):
        super().__init__(ascii_only=ascii_only)
        self.heavy, self.paused = heavy, paused
        self.tick = 0
        self.keys = []

    def compose(self):
        yield Static(id="status", markup=False)
        with Horizontal():
            yield Field()
            yield Static("Zoë 漢字漢字漢字 e\u0301\n██▌░ → ✓", id="side", markup=False)
        yield Static("overlay", id="overlay")

    def on_mount(self):
        self.status, self.field = self.query_one("#status"), self.query_one(Field)
        self.clock = self.set_interval(1 / 20, self.advance, pause=self.paused)
        self.show_status()

    def advance(self):
        self.tick += 1
        if not self.link_is_busy:
            lines = range(self.field.size.height)
            for y in lines if self.heavy else lines[self.tick % 5 :][:1]:
                self.field.stir(y, self.tick)
            self.show_status()

    def show_status(self):
        state = "PAUSED " if self.paused else "RUNNING"
        text = f"{state} tick {self.tick} keys {len(self.keys)}: {' '.join(self.keys[-3:])};"
        self.status.update(text, layout=False)

    def on_key(self, event):
        self.keys.append(event.key)
        if event.key == "space":
            self.paused = not self.paused
            (self.clock.pause if self.paused else self.clock.resume)()
        elif event.key == "m":
            self.push_screen(Dialog())
        elif event.key == "d":
            self.debug_and_fail()
        elif event.key == "w":
            self.work_until_interrupted()
        elif event.key == "q":
            self.exit()
        self.show_status()

    def on_click(self, event):
        self.keys.append(f"click@{event.screen_x},{event.screen_y}")
        self.show_status()

    def work_until_interrupted(self):
        self.running_driver.link.write_with_receipt("\x1b[Hworking")
        while not self.look_for_input():
            pass
        self.keys.append(f"stopped-for-{self.message_queue_size}")
        self.call_later(self.action_repaint)

    def debug_and_fail(self):
        try:
            with self.suspended():
                pdb.Pdb(nosigint=True).runcall(lambda: 1 / 0)
        except ZeroDivisionError:
            self.keys.append("failed")

    def save_before_exit(self):
        if path := os.environ.get("SAVED_TO"):
            with Path(path).open("a") as file:
                file.write("saved\n")


if __name__ == "__main__":
    flags = sys.argv[1:]
    app = StandIn(
        ascii_only="--ascii" in flags, heavy="--heavy" in flags, paused="--paused" in flags
    )
    app.run()
    sys.exit(app.return_code)
