"""The most that a feed may send. Each is far above what a real game needs."""

LINE_CHARACTERS = 16_000_000
NESTING = 32
ACTORS = 100_000
FIELDS = 1_000  # of one actor, or one event
STATE_BYTES = 64_000_000  # of all actors together, as stored; much more could not be read back
LOOKS_BYTES = 4_000_000  # of the hello's kinds, as stored, and again of the map's legend
COMMANDS = 200
MAP_SIDE = 2_000
TICK = 2**53 - 1
NAME_CHARACTERS = 200  # longer names, kinds and intents are cut
TEXT_CHARACTERS = 4_000  # longer log lines and reasons are cut
UNPACKED_BYTES = 32_000_000  # any compressed file may unpack to this much
UNPACKED_RATIO = 200  # and a larger one to this many times its size
PARQUET_ROWS = 20_000_000  # or, in a larger file, this many for each megabyte
