"""Writes a file whole or not at all, so that a failure never costs the one that it replaces."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the file's place if the block ends well."""
    real = Path(os.path.realpath(path))
    part = real.parent / f".mmos-{token_hex(4)}.part"
    try:
        yield part
        part.replace(real)
    except OSError as error:
        raise InputError(printable(f"Cannot write {path}: {error.strerror or error}.")) from None
    finally:
        with suppress(OSError):
            part.unlink()
