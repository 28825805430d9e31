"""Chooses how to draw by a file's suffix, and writes that file whole or not at all."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

from mmos_tui.export.cast import CastReel
from mmos_tui.export.limits import BYTES_A_MINUTE
from mmos_tui.export.reel import Reel, StillReel, ThriftyReel
from mmos_tui.export.svg import write_svg
from mmos_tui.history.atomic_write import replacing
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

MOVING, STILL = (".cast", ".gif"), (".png", ".svg")


class Output:
    def __init__(self, path: Path, force: bool = False, fonts: Sequence[Path] = ()) -> None:
        """Raises InputError for what cannot be drawn, before any work is done."""
        self.path, self.suffix, self._force = path, path.suffix.lower(), force
        self.is_still = self.suffix in STILL
        self.missing: set[str] = set()
        """The characters that had to be drawn as empty boxes."""
        if self.suffix not in MOVING + STILL:
            raise InputError(printable(f"Cannot write {path}: name a .cast, .gif, .png or .svg."))
        self._reel: Callable[[BinaryIO], Reel] = CastReel
        if self.suffix in (".gif", ".png"):
            self._reel = self._in_pixels(fonts)
        elif fonts:
            raise InputError(
                f"--font is for a GIF or PNG. A {self.suffix} uses the viewer's fonts."
            )
        elif self.suffix == ".svg":
            self._reel = lambda file: StillReel(partial(write_svg, file=file))

    @contextmanager
    def writing(self) -> Iterator[Reel]:
        """The file appears, or is replaced, only if the block ends well."""
        with replacing(self.path) as part:
            with part.open("xb") as file:
                reel = self._reel(file)
                if not self.is_still:
                    reel = ThriftyReel(reel, file, BYTES_A_MINUTE[self.suffix])
                yield reel
                reel.finish()
            if self.path.exists() and not self._force:
                raise InputError(printable(f"{self.path} exists. Add --force to replace it."))

    def _in_pixels(self, fonts: Sequence[Path]) -> Callable[[BinaryIO], Reel]:
        if find_spec("PIL") is None:
            raise InputError(
                f"A {self.suffix} needs Pillow, from the extra called pictures. In the folder that "
                "mmos came from, run: pip install '.[pictures]'\n"
                "A .cast or .svg needs nothing more."
            )
        from mmos_tui.export.gif import GifReel
        from mmos_tui.export.raster import PNG_SCALE, Stencils, write_png

        stencils = Stencils(PNG_SCALE if self.is_still else 1, fonts)
        self.missing = stencils.missing
        if self.is_still:
            return lambda file: StillReel(partial(write_png, file=file, stencils=stencils))
        return partial(GifReel, stencils=stencils)
