"""Unpacks a compressed file into a temporary one."""

import bz2
import gzip
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable
from tempfile import TemporaryFile
from typing import IO, Any

import zstandard

from mmos_tui.model.errors import InputError
from mmos_tui.sources.feed import limits

_PIECE_BYTES = 2**20
_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError)


def _only_member(file: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(file)
    names = [name for name in archive.namelist() if not name.endswith("/") and "/._" not in name]
    if len(names) != 1:
        raise InputError(f"it holds {len(names)} files. Unpack it, and give one of them.")
    return archive.open(names[0])


_OPENERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    zstandard.FRAME_HEADER: lambda file: zstandard.open(file, closefd=False),
    b"PK\x03\x04": _only_member,
}
PACKED_STARTS = tuple(_OPENERS)


def most_unpacked(size: int) -> int:
    return max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * size)


def unpacked(file: IO[bytes]) -> IO[bytes]:
    """A file with the same content, which is this one unless it is compressed."""
    start = os.pread(file.fileno(), 8, 0)
    opener = next((opener for mark, opener in _OPENERS.items() if start.startswith(mark)), None)
    if opener is None:
        return file
    most, copy = most_unpacked(os.fstat(file.fileno()).st_size), TemporaryFile()  # noqa: SIM115
    try:
        with file, opener(file) as content:
            while piece := content.read(_PIECE_BYTES):
                if copy.tell() + len(piece) > most:
                    limit = f"it unpacks to more than {most:,} bytes, the limit for its size"
                    raise InputError(f"{limit}. If you trust it, unpack it yourself.")
                copy.write(piece)
    except (*_DAMAGE, zstandard.ZstdError) as error:
        raise InputError(f"it is damaged or cut short ({error}). Unpack what you can.") from None
    copy.seek(0)
    return copy
