"""The bytes of a recording: a preamble, and then checksummed records."""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar
from zlib import crc32

import zstandard
from msgspec import MsgspecError, Raw, msgpack

from mmos_tui.history.schema import RecordType
from mmos_tui.history.segment import Segment
from mmos_tui.model.errors import InputError

FORMAT_VERSION = 1
MAGIC = b"\x89MMOS\r\n\x1a"
PREAMBLE = MAGIC + FORMAT_VERSION.to_bytes(2, "little")
MAX_RECORD_BYTES = 256 * 2**20

_MARKER = b"\xd7REC"  # lets a reader find the next record after damage
_PREFIX = struct.Struct("<4sBII")  # marker, type, length of the body, checksum
_SEARCH_BYTES = 2**20
_decode_body = msgpack.Decoder(tuple[Raw, list[bytes]]).decode

T = TypeVar("T")


class RecordingError(InputError):
    """A recording, or a part of one, cannot be read."""


class Record(NamedTuple):
    type: int
    head: Raw
    parts: list[bytes]  # each a zstd frame
    offset: int
    end: int


class Flaw(NamedTuple):
    """Bytes that hold no usable record."""

    offset: int
    end: int
    is_unfinished: bool = False  # the file stops inside a record


def encode(kind: RecordType, head: object, parts: Sequence[bytes] = ()) -> bytes:
    body = msgpack.encode((head, parts))
    return _PREFIX.pack(_MARKER, kind, len(body), crc32(body, kind)) + body


def check_preamble(segment: Segment) -> None:
    start = segment.read(0, len(PREAMBLE))
    if not start:
        raise RecordingError(f"{segment.name} is empty.")
    if not MAGIC.startswith(start[: len(MAGIC)]):
        raise RecordingError(f"{segment.name} is not an mmos recording.")
    if len(start) < len(PREAMBLE):
        raise RecordingError(f"{segment.name} is truncated: it ends before its first frame.")
    if (version := int.from_bytes(start[len(MAGIC) :], "little")) > FORMAT_VERSION:
        raise RecordingError(
            f"{segment.name} is from a newer mmos: its format is version {version}, and this "
            f"mmos reads up to version {FORMAT_VERSION}. Upgrade to open it."
        )


def scan(segment: Segment, offset: int) -> Iterator[Record | Flaw]:
    while offset < segment.size:
        found = _read(segment, offset) or _skip_damage(segment, offset)
        yield found
        offset = found.end


def read_at(segment: Segment, offset: int) -> Record:
    if record := _read(segment, offset):
        return record
    raise RecordingError(f"{segment.name} has changed since it was opened.")


def unpack(part: bytes, dictionary: zstandard.ZstdCompressionDict | None = None) -> bytes:
    """`scan` has already refused any part that is too large."""
    try:
        return zstandard.ZstdDecompressor(dict_data=dictionary).decompress(part)
    except zstandard.ZstdError as error:
        raise RecordingError(f"The recording is damaged: {error}.") from None


def decode(decoder: "msgpack.Decoder[T]", data: bytes | Raw) -> T:
    try:
        return decoder.decode(data)
    except (MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise RecordingError(f"The recording is damaged: {error}.") from None


def _read(segment: Segment, offset: int) -> Record | None:
    prefix = segment.read(offset, _PREFIX.size)
    if len(prefix) < _PREFIX.size:
        return None
    marker, kind, length, checksum = _PREFIX.unpack(prefix)
    end = offset + _PREFIX.size + length
    if marker != _MARKER or length > MAX_RECORD_BYTES or end > segment.size:
        return None
    body = segment.read(offset + _PREFIX.size, length)
    if crc32(body, kind) != checksum:
        return None
    try:
        head, parts = _decode_body(body)
        sizes = [zstandard.frame_content_size(part) for part in parts]
    except (MsgspecError, RecursionError, zstandard.ZstdError):
        return None
    if sum(sizes) > MAX_RECORD_BYTES or min(sizes, default=0) < 0:
        raise RecordingError(
            f"{segment.name} is refused: the record at byte {offset:,} could unpack to more than "
            f"the limit of {MAX_RECORD_BYTES // 2**20} MiB."
        )
    return Record(kind, head, parts, offset, end)


def _skip_damage(segment: Segment, offset: int) -> Flaw:
    start = offset + 1
    while start < segment.size:
        index = segment.read(start, _SEARCH_BYTES + len(_MARKER)).find(_MARKER)
        if index >= 0 and _read(segment, start + index):
            return Flaw(offset, start + index)
        start += index + 1 if index >= 0 else _SEARCH_BYTES
    prefix = segment.read(offset, _PREFIX.size)
    stops_short = len(prefix) < _PREFIX.size or (
        prefix.startswith(_MARKER)
        and offset + _PREFIX.size + _PREFIX.unpack(prefix)[2] > segment.size
    )
    return Flaw(offset, segment.size, stops_short)
