"""Small grids, and readers for what is made from them."""

import json
from io import BytesIO
from xml.etree import ElementTree

import av
import numpy as np
from PIL import Image, ImageSequence
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from mmos_tui.ui.terminal.cells import cells_of
from tests.ui.terminal.emulator import emulate


def grid_of(*lines, style="#ffffff on #000000"):
    width = max(map(cell_len, lines))
    return [cells_of([Segment(line, Style.parse(style))], width) for line in lines]


def encoded(kind, frames, *more):
    file = BytesIO()
    encoder = kind(file, *more)
    for grid, ms in frames:
        encoder.show(grid, ms)
    encoder.finish()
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


def decoded(path):
    """A GIF's or a video's length in seconds, and its last frame."""
    if path.suffix == ".gif":
        with Image.open(path) as gif:
            ms = sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif))
            gif.seek(gif.n_frames - 1)
            return ms / 1000, np.array(gif.convert("RGB"))
    with av.open(str(path)) as video:
        *_, last = video.decode(video=0)
        return video.duration / av.time_base, last.to_ndarray(format="rgb24")


def difference(one, other):
    """The mean error of a channel, from 0 to 255."""
    return np.abs(one.astype(int) - other).mean()


def svg_text(data):
    return "\n".join(node.text for node in ElementTree.fromstring(data).findall(".//{*}text"))
