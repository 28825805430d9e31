"""What marks a release, and a file that one has written."""

VERSION = "0.3.0"
# The last release that changed what happens in a run. Every frame of the built-in game names it.
RULES = "0.3.0"
__version__ = VERSION
RECORDING_MAGIC = b"\x89MMOS\r\n\x1a"
