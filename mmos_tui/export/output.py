"""Chooses how to draw by a file's suffix, and writes that file whole or not at all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from mmos_tui.export.cast import CastEncoder
from mmos_tui.export.encoder import Encoder, FrameDropper, StillEncoder
from mmos_tui.export.limits import BYTES_A_MINUTE, summary
from mmos_tui.export.svg import write_svg
from mmos_tui.history.atomic_write import replacing
from mmos_tui.history.format.segment import check_not_recording
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.ui.terminal import Grid

if TYPE_CHECKING:
    from mmos_tui.export.raster import CellMasks

MOVING, STILL = (".cast", ".gif", ".mp4"), (".png", ".svg")
# For each format that is drawn in pixels: the extra that it needs, and that extra's modules.
_EXTRAS = {".gif": ("pictures", "PIL"), ".png": ("pictures", "PIL"), ".mp4": ("video", "PIL", "av")}


class Output:
    """One file to draw into. While it is being written, it is the encoder for that file."""

    def __init__(self, path: Path, force: bool = False, fonts: Sequence[Path] = ()) -> None:
        """Raises InputError for what cannot be drawn, before any work is done."""
        self.path, self.suffix, self._force = path, path.suffix.lower(), force
        self.is_still = self.suffix in STILL
        self.missing: set[str] = set()  # the characters that had to be drawn as empty boxes
        self.ms = 0  # how long it lasts so far
        self._size = 0, 0
        if self.suffix not in MOVING + STILL:
            formats = f"{', '.join(MOVING + STILL[:-1])} or {STILL[-1]}"
            raise InputError(printable(f"Cannot write {path}: name a {formats}."))
        if self.suffix in _EXTRAS:
            self._masks = self._load_fonts(fonts)
            self.missing = self._masks.missing
        elif fonts:
            raise InputError(
                f"--font is for a GIF, MP4 or PNG. A {self.suffix} uses the viewer's fonts."
            )

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The file appears, or is replaced, only if the block ends well."""
        with replacing(self.path) as part:
            with part.open("wb") as file:
                self._encoder = self._encoder_for(file, part)
                yield
                self._encoder.finish()
            check_not_recording(self.path)
            if self.path.exists() and not self._force:
                raise InputError(printable(f"{self.path} exists. Add --force to replace it."))

    def mark(self, label: str) -> None:
        self._encoder.mark(label)

    def show(self, grid: Grid, ms: int) -> None:
        self.ms, self._size = self.ms + ms, (len(grid[0]), len(grid))
        self._encoder.show(grid, ms)

    @property
    def summary(self) -> str:
        """The written file's name, length and size."""
        return summary(self.path, "{}x{}".format(*self._size) if self.is_still else self.ms)

    def _load_fonts(self, fonts: Sequence[Path]) -> CellMasks:
        extra, *modules = _EXTRAS[self.suffix]
        if not all(map(find_spec, modules)):
            raise InputError(
                f"A {self.suffix} needs the extra called {extra}, with "
                f"{'PyAV and Pillow' if 'av' in modules else 'Pillow'}. In the folder that "
                f"mmos came from, run: pip install '.[{extra}]'\n"
                "A .cast or .svg needs nothing more."
            )
        from mmos_tui.export.raster import PNG_SCALE, CellMasks

        return CellMasks(PNG_SCALE if self.is_still else 1, fonts)

    def _encoder_for(self, file: BinaryIO, path: Path) -> Encoder:
        match self.suffix:
            case ".cast":
                return FrameDropper(CastEncoder(file), file, BYTES_A_MINUTE[".cast"])
            case ".gif":
                from mmos_tui.export.gif import GifEncoder

                return FrameDropper(GifEncoder(file, self._masks), file, BYTES_A_MINUTE[".gif"])
            case ".mp4":
                from mmos_tui.export.video import VideoEncoder

                return VideoEncoder(path, self._masks)
            case ".png":
                from mmos_tui.export.raster import write_png

                return StillEncoder(partial(write_png, file=file, masks=self._masks))
        return StillEncoder(partial(write_svg, file=file))
