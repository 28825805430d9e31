"""Writes a file whole or not at all, so that a failure never costs the one that it replaces."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields an empty file. If the block ends well, it takes that one's place and permissions."""
    real = Path(os.path.realpath(path))
    part = real.parent / f".mmos-{token_hex(4)}.part"
    try:
        # The old file may be private, so the new one is too until it has the same permissions.
        part.touch(0o600 if real.exists() else 0o666, exist_ok=False)
        yield part
        _copy_permissions(real, part)
        part.replace(real)
    except OSError as error:
        raise InputError(printable(f"Cannot write {path}: {error.strerror or error}.")) from None
    finally:
        with suppress(OSError):
            part.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    """Each step may fail: there may be no old file, and only root can give a file away."""
    with suppress(OSError):
        owner = old.stat()
        os.chown(new, -1, owner.st_gid)
        os.chown(new, owner.st_uid, -1)
    with suppress(OSError):
        shutil.copystat(old, new)  # unlike copymode, this includes an access control list
    with suppress(OSError):
        os.utime(new)
