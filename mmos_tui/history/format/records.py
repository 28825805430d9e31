"""The bytes of a recording: a preamble, and then checksummed records."""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

from msgspec import Raw, Struct, msgpack

from mmos_tui.history.format.packing import LIMIT_WORDS, MAX_UNPACKED_BYTES, Part, decode
from mmos_tui.history.format.packing import RecordingError as RecordingError
from mmos_tui.history.format.segment import Segment
from mmos_tui.model.version import RECORDING_MAGIC

FORMAT_VERSION = 3
MAGIC = RECORDING_MAGIC

_MARKER = b"\xd7REC"  # lets a reader find the next record after damage
_FIELDS = struct.Struct("<4sBII")  # marker, type, length of the body, checksum of the body
_PREFIX_BYTES = _FIELDS.size + 4
_SEARCH_BYTES = 2**16


def _checksummed(data: bytes) -> bytes:
    return data + crc32(data).to_bytes(4, "little")


def preamble(version: int) -> bytes:
    return _checksummed(MAGIC + version.to_bytes(2, "little"))


PREAMBLE = preamble(FORMAT_VERSION)


class Contents(Struct, frozen=True, array_like=True):
    """The body of a record: a small head, which opening reads, and compressed parts."""

    head: Raw
    parts: list[Part]


_CONTENTS = msgpack.Decoder(Contents)


class Record(NamedTuple):
    """A record whose checksums hold, and where it stands in its file."""

    type: int
    body: bytes
    offset: int
    end: int

    def contents(self) -> Contents:
        return decode(_CONTENTS, self.body)


class Flaw(NamedTuple):
    """Bytes that hold no usable record."""

    file: str
    offset: int
    end: int
    is_unfinished: bool = False  # the file stops inside a record


def encode(kind: int, head: object, parts: Sequence[Part] = ()) -> bytes:
    return wrap(kind, msgpack.encode((head, parts)))


def wrap(kind: int, body: bytes) -> bytes:
    return _checksummed(_FIELDS.pack(_MARKER, kind, len(body), crc32(body))) + body


def check_preamble(segment: Segment) -> Flaw | None:
    """Raise unless records of a known version follow. Returns the preamble, if it is damaged."""
    start = segment.read(0, len(PREAMBLE))
    if not start:
        raise RecordingError(f"{segment.name} is empty.")
    has_magic = MAGIC.startswith(start[: len(MAGIC)])
    if has_magic and len(start) < len(PREAMBLE):
        raise RecordingError(f"{segment.name} is truncated: it ends before its first frame.")
    version = int.from_bytes(start[len(MAGIC) :][:2], "little")
    version_is_sure = start[len(MAGIC) :] == preamble(version)[len(MAGIC) :]
    if version_is_sure and version > FORMAT_VERSION:
        raise RecordingError(
            f"{segment.name} is from a newer mmos: its format is version {version}, and this "
            f"mmos reads up to version {FORMAT_VERSION}. Upgrade to open it."
        )
    if has_magic and version_is_sure:
        return None
    if has_magic or version_is_sure or _prefix(segment, len(PREAMBLE)):
        return Flaw(segment.name, 0, len(PREAMBLE))
    raise RecordingError(f"{segment.name} is not an mmos recording.")


def check_size(segment: Segment, offset: int, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise RecordingError(
            f"{segment.name} is refused: the record at byte {offset:,} would unpack to more than "
            f"{LIMIT_WORDS}."
        )


def scan(segment: Segment, offset: int) -> Iterator[Record | Flaw]:
    while offset < segment.size:
        found = _read(segment, offset) or Flaw(segment.name, offset, _next_start(segment, offset))
        yield found
        offset = found.end


def read_at(segment: Segment, offset: int) -> Record:
    if isinstance(record := _read(segment, offset), Record):
        return record
    raise RecordingError(f"{segment.name} has changed since it was opened.")


def _prefix(segment: Segment, offset: int) -> tuple[int, int, int] | None:
    """The type, length and checksum of a record that starts there."""
    data = segment.read(offset, _PREFIX_BYTES)
    fields = data[: _FIELDS.size]
    if len(data) == _PREFIX_BYTES and data.startswith(_MARKER) and data == _checksummed(fields):
        return _FIELDS.unpack(fields)[1:]
    return None


def _stops_in_prefix(segment: Segment, offset: int) -> bool:
    left = segment.size - offset
    return left < _PREFIX_BYTES and _MARKER.startswith(segment.read(offset, len(_MARKER)))


def _read(segment: Segment, offset: int) -> Record | Flaw | None:
    """Read the record at an offset. Returns None if none starts there."""
    prefix = _prefix(segment, offset)
    if prefix is None and not _stops_in_prefix(segment, offset):
        return None
    kind, length, checksum = prefix or (0, 0, 0)
    check_size(segment, offset, length)
    end = offset + _PREFIX_BYTES + length
    if end > segment.size:
        return Flaw(segment.name, offset, segment.size, is_unfinished=True)
    body = segment.read(offset + _PREFIX_BYTES, length)
    if crc32(body) != checksum:
        return Flaw(segment.name, offset, end)
    return Record(kind, body, offset, end)


def _next_start(segment: Segment, damaged: int) -> int:
    for start in range(damaged + 1, segment.size, _SEARCH_BYTES):
        window, index = segment.read(start, _SEARCH_BYTES + len(_MARKER) - 1), -1
        while (index := window.find(_MARKER, index + 1)) >= 0:
            if _prefix(segment, start + index) or _stops_in_prefix(segment, start + index):
                return start + index
    return segment.size
