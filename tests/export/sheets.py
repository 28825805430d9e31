"""Small grids, and readers for what is made from them."""

import json
from io import BytesIO
from xml.etree import ElementTree

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from mmos_tui.ui.terminal.cells import cells_of
from tests.ui.terminal.emulator import emulate


def grid_of(*lines, style="#ffffff on #000000"):
    width = max(map(cell_len, lines))
    return [cells_of([Segment(line, Style.parse(style))], width) for line in lines]


def reeled(kind, frames, *more):
    file = BytesIO()
    reel = kind(file, *more)
    for grid, ms in frames:
        reel.show(grid, ms)
    reel.finish()
    return file.getvalue()


class Cast:
    def __init__(self, path):
        self.header, *self.events = map(json.loads, path.read_bytes().splitlines())
        self.marks = [(time, text) for time, code, text in self.events if code == "m"]
        self.seconds = self.events[-1][0]

    def screen(self, seconds=float("inf")):
        text = "".join(text for time, code, text in self.events if code == "o" and time <= seconds)
        return emulate(text, (self.header["width"], self.header["height"]))

    def text(self, seconds=float("inf")):
        return "\n".join(self.screen(seconds).display)


def svg_text(data):
    return "\n".join(node.text for node in ElementTree.fromstring(data).findall(".//{*}text"))
