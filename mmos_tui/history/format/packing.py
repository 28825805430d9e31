"""Compression. A block's records continue each other's zstd streams, so small ones pack well."""

from typing import TypeVar

import zstandard
from msgspec import MsgspecError, Raw, Struct, msgpack

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

MAX_UNPACKED_BYTES = 256 * 2**20
LIMIT_WORDS = f"the limit of {MAX_UNPACKED_BYTES // 2**20} MiB"
# zstd can make 32 MiB of this many bytes, which bounds the cost of a part that lies about its size.
_FEED_BYTES = 1024

DECODING_ERRORS = (MsgspecError, UnicodeDecodeError, RecursionError)

T = TypeVar("T")

_encode = msgpack.Encoder().encode


class RecordingError(InputError):
    """A recording, or a part of one, cannot be read."""


class Part(Struct, frozen=True, array_like=True, gc=False):
    """One compressed value."""

    size: int  # unpacked
    packed: bytes


class Packer:
    """Encodes and compresses values as the parts of one stream."""

    def __init__(self, level: int = 3) -> None:
        self._compressor = zstandard.ZstdCompressor(level)
        self.restart()

    def restart(self) -> None:
        self._stream = self._compressor.compressobj()
        self.size = 0

    def pack(self, value: object) -> Part:
        data, stream = _encode(value), self._stream
        self.size += len(data)
        try:
            packed = stream.compress(data) + stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)
        except zstandard.ZstdError as error:
            _raise_if_out_of_memory(error)
            raise
        return Part(len(data), packed)


class Unpacker:
    """Decompresses the parts of one stream, which must be given in order."""

    def __init__(self) -> None:
        self._stream = zstandard.ZstdDecompressor().decompressobj()
        self._size = 0

    def unpack(self, part: Part) -> bytes:
        self._size += part.size
        if self._size > MAX_UNPACKED_BYTES:
            raise RecordingError(f"The recording is refused: it unpacks past {LIMIT_WORDS}.")
        pieces, left = [], part.size
        try:
            for start in range(0, len(part.packed), _FEED_BYTES):
                pieces.append(self._stream.decompress(part.packed[start : start + _FEED_BYTES]))
                left -= len(pieces[-1])
                if left < 0:
                    break
        except zstandard.ZstdError as error:
            _raise_if_out_of_memory(error)
            raise damage(error) from None
        if left:
            raise damage("a record does not unpack to the size that it states")
        return b"".join(pieces)


def _raise_if_out_of_memory(error: zstandard.ZstdError) -> None:
    """The library has one class for all of zstd's errors, and only the words tell them apart."""
    if "not enough memory" in str(error):
        raise MemoryError from None


def decode(decoder: "msgpack.Decoder[T]", data: bytes | Raw) -> T:
    try:
        return decoder.decode(data)
    except DECODING_ERRORS as error:
        raise damage(error) from None


def damage(cause: object) -> RecordingError:
    return RecordingError(printable(f"The recording is damaged: {str(cause)[:200]}."))
