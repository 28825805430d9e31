"""What marks a release, and a file that one has written."""

VERSION = "0.2.0"
__version__ = VERSION
RECORDING_MAGIC = b"\x89MMOS\r\n\x1a"
