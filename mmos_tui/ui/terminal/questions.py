"""Asks the terminal what the environment cannot say, and reads its answers.

Some terminals print a question that they do not know. The questions are therefore sent on the
alternate screen, before the first paint wipes it. Nothing waits for an answer.
"""

import asyncio
import re
from contextlib import suppress

# Set an RGB background and read it back (DECRQSS), then ask for two capabilities (XTGETTCAP).
_CAPABILITIES = tuple(name.encode().hex() for name in ("RGB", "Tc"))
ASK_TRUE_COLOUR = "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[0m" + "".join(
    f"\x1bP+q{name}\x1b\\" for name in _CAPABILITIES
)
# Draw one character of ambiguous width at the start of line 2, and ask where the cursor is.
ASK_GLYPH_WIDTH = "\x1b[2H─\x1b[6n\x1b[2K"

_TRUE_COLOUR = re.compile(
    rf"\x1bP1(?:\$r(?:[\d;]*;)?48[:;]2[:;](?:\d*:)?1[:;]2[:;]3m|\+r(?:{'|'.join(_CAPABILITIES)}))",
    re.IGNORECASE,
)


def says_true_colour(reply: str) -> bool:
    return bool(_TRUE_COLOUR.match(reply))


def says_glyphs_are_wide(reply: str) -> bool:
    """Whether the character took two columns, or three because the terminal is not UTF-8."""
    return reply in ("\x1b[2;3R", "\x1b[2;4R")


async def tmux_has_true_colour() -> bool:
    """tmux takes RGB from any program, so ask what the terminal that is attached to it can show.

    tmux passes RGB on if it has a sequence for that, whether from terminfo, Tc or its RGB feature.
    """
    with suppress(OSError):
        client = (await _tmux("display-message", "-p", "#{client_name}")).strip()
        return b"setrgbf: (string)" in await _tmux("show-messages", "-T", "-t", client)
    return False


async def _tmux(*words: str | bytes) -> bytes:
    tmux = await asyncio.create_subprocess_exec(
        "tmux",
        *words,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    return (await tmux.communicate())[0]
