"""Writes an MP4 video in H.264, which browsers and code-review sites play."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.stream import VideoStream

from mmos_tui.export.encoder import Encoder
from mmos_tui.export.limits import BYTES_A_MINUTE, FRAME_MS, screens_in
from mmos_tui.export.raster import CellMasks, Pixels, blend, changed_cells
from mmos_tui.export.typeface import ink_and_paper
from mmos_tui.ui.terminal import RGB, Grid

# Shares of a minute's bytes: the highest steady rate, and what a burst may add to it.
_STEADY_SHARE, _BURST_SHARE = 0.7, 0.15
_MOST_TILES = 20_000
# The fastest preset leaves these off, though they make text much smaller at little cost.
_CHEAP_PACKING = "cabac=1:8x8dct=1:partitions=i8x8,i4x4"
_COLOUR_TAGS = "colorprim=bt709:transfer=iec61966-2-1:colormatrix=bt709"
# From RGB to the Y, Cb and Cr of BT.709, in the limited range that players expect.
_TO_YUV = np.array([[46.56, 156.63, 15.81], [-25.66, -86.34, 112], [112, -101.73, -10.27]]) / 255
_YUV_BLACK = np.array([16, 128, 128], np.uint8)


class VideoEncoder(Encoder):
    """Keeps one picture in the codec's own colours, and redraws only the cells that change."""

    def __init__(self, path: Path, masks: CellMasks) -> None:
        self._path, self._masks = path, masks
        self._stream: VideoStream | None = None
        self._planes: Pixels = np.empty((3, 0, 0), np.uint8)  # Y, Cb and Cr
        self._tiles: dict[object, Pixels] = {}  # the planes of each cell that has been drawn
        self._shown: Grid = []
        self._ms = self._frames = 0

    def show(self, grid: Grid, ms: int) -> None:
        self._ms += ms
        # The frame rate is constant, so a grid that falls between two frames is left out.
        if self._frames * FRAME_MS >= self._ms:
            return
        with _as_os_errors():
            self._stream = self._stream or self._open(grid)
            self._redraw(grid)
            frame = self._frame()
            while self._frames * FRAME_MS < self._ms:
                frame.pts, self._frames = self._frames, self._frames + 1
                self._output.mux(self._stream.encode(frame))

    def finish(self) -> None:
        if self._stream:
            with _as_os_errors(), self._output:
                self._output.mux(self._stream.encode(None))

    def _open(self, grid: Grid) -> VideoStream:
        columns, rows = len(grid[0]), len(grid)
        width, height = columns * self._masks.width, rows * self._masks.height
        width += width % 2  # the codec needs even sides
        self._planes = np.tile(_YUV_BLACK[:, None, None], (1, height, width))

        flags = {"movflags": "+faststart", "fflags": "+bitexact"}
        self._output = av.open(str(self._path), "w", format="mp4", options=flags)
        kilobits = BYTES_A_MINUTE[".mp4"] * screens_in(grid) * 8 / 1000
        settings = {
            "preset": "ultrafast",
            "crf": "23",
            "maxrate": f"{kilobits * _STEADY_SHARE / 60:.0f}k",
            "bufsize": f"{kilobits * _BURST_SHARE:.0f}k",
            "threads": "1",  # with more, the bytes would depend on the machine
            "x264-params": f"{_CHEAP_PACKING}:{_COLOUR_TAGS}",
        }
        stream = self._output.add_stream("libx264", Fraction(1000, FRAME_MS), options=settings)
        stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
        return stream

    def _redraw(self, grid: Grid) -> None:
        width, height = self._masks.width, self._masks.height
        if len(self._tiles) > _MOST_TILES:
            self._tiles.clear()
        for x, y in changed_cells(self._shown, grid):
            cell = grid[y][x]
            key = (cell, grid[y][x - 1]) if cell.is_second_half else cell
            if (tile := self._tiles.get(key)) is None:
                ink, paper = map(_yuv, ink_and_paper(cell))
                pixels = blend(ink, paper, self._masks.at(grid[y], x))
                tile = self._tiles[key] = pixels.transpose(2, 0, 1).copy()
            self._planes[:, y * height : (y + 1) * height, x * width : (x + 1) * width] = tile
        self._shown = grid

    def _frame(self) -> av.VideoFrame:
        # Cb and Cr are stored once for every four pixels.
        colour = self._planes[1:]
        rows = np.add(colour[:, ::2], colour[:, 1::2], dtype=np.uint16)
        means = ((rows[..., ::2] + rows[..., 1::2] + 2) >> 2).astype(np.uint8)
        packed = np.concatenate([self._planes[0], means.reshape(-1, self._planes.shape[2])])
        return av.VideoFrame.from_ndarray(packed, "yuv420p")


def _yuv(colour: RGB) -> Pixels:
    converted: Pixels = np.rint(_TO_YUV @ colour + _YUV_BLACK).astype(np.uint8)
    return converted


@contextmanager
def _as_os_errors() -> Iterator[None]:
    """So that a failure in FFmpeg is reported like any other failure to write."""
    try:
        yield
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from None
