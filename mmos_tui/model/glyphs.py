"""What stands in for a character that the terminal cannot show."""

import unicodedata
from typing import Literal

Glyphs = Literal["all", "console", "ascii"]

# Each ASCII character, and the characters that it stands in for. Add new glyphs here.
STAND_INS = {
    "-": "─╌┄┈╴╶–—−‐‑▔",
    "|": "│╎┆┊╵╷▏▕¦",
    "+": "┌┐└┘╭╮╰╯├┤┬┴┼±✚✓✔•",
    "=": "━═╍┅┉╸╺╼╾≡▌▋▍▐▀▄▅",
    "#": "┃║╏┇┋╹╻┏┓┗┛┣┫┳┻╋╔╗╚╝╠╣╦╩╬█▉▊▓▇▆▙▛▜▟■▪‡",
    ":": "▒▎⋮▖▗▘▝▚▞",
    ".": "░·∙⋅…▂▃",
    "_": "▁",
    "~": "≈∼",
    "S": "§",
    "Y": "¥",
    "%": "¤",
    "^": "▲△▴↑⇧",
    "v": "▼▽▾↓",
    ">": "▶▷▸►→⇒»›⏵❯↳",
    "<": "◀◁◂◄←⇐«‹⏴⏎↵",
    "A": "Δ",
    "H": "⌂",
    "n": "∩",
    "*": "◆★☆✦✶♦♥☼",
    "o": "◇○◦□°øœ↻",
    "O": "●◉ØŒ",
    "T": "†",
    "x": "×✗✘✕",
    "/": "╱÷",
    "\\": "╲",
    "!": "⚠≠",
    "'": "‘’′",
    '"': "“”„″♣♠",
    "a": "æ",
    "d": "đð",
    "l": "ł",
    "L": "Ł£",
    "s": "ß",
}

# The Linux console's fonts hold 256 or 512 glyphs. These are in the kernel's own font, and also in
# the Latin fonts that Debian's console-setup loads.
CONSOLE_GLYPHS = frozenset(
    "─│┌┐└┘├┤┬┴┼═║╔╗╚╝╠╣╦╩╬█░▒■▲▼♦•·°±«»←↑→↓∞∩≈≡≤≥÷§¡¿£¥µ²½¼ÄÅÆÇÉÑÖÜßàáâäåæçèéêëìíîïñòóôöùúûüÿ"
)
# Where one of those is a closer likeness than ASCII.
_CONSOLE_STAND_INS = {
    "─": "╌┄┈╴╶–—▔",
    "│": "╎┆┊╵╷▏▕",
    "═": "━╸╺",
    "║": "┃",
    **dict(zip("┌┐└┘╔╗╚╝", "╭╮╰╯┏┓┗┛", strict=True)),
    "█": "▉▊▋▇▆",
    "▒": "▌▍▐▀▄▅▓",
    "░": "▎▂▃",
    "■": "●◉▪",
    "♦": "◆✦",
    "→": "↳",
    "»": "▶▸►",
    "«": "◀◂◄",
}

# The column and row of the dot that each bit of a Braille character stands for, lowest first.
BRAILLE_DOTS = (0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)

_TABLE = {glyph: plain for plain, glyphs in STAND_INS.items() for glyph in glyphs}
_CONSOLE_TABLE = {glyph: like for like, glyphs in _CONSOLE_STAND_INS.items() for glyph in glyphs}


def fit_glyph(text: str, glyphs: Glyphs) -> str:
    """Return what to send for a cell's text, on a terminal that has those glyphs."""
    if glyphs == "all" or (glyphs == "console" and text in CONSOLE_GLYPHS):
        return text
    if glyphs == "console" and text in _CONSOLE_TABLE:
        return _CONSOLE_TABLE[text]
    return to_ascii(text)


def to_ascii(text: str) -> str:
    """Return the one ASCII character for a cell's text."""
    if stand_in := _TABLE.get(text[:1]):
        return stand_in
    if "\u2801" <= text <= "\u28ff":
        return _stroke_for(ord(text[0]) - 0x2800)
    unaccented = unicodedata.normalize("NFKD", text)[:1]
    if unaccented and unaccented.isascii():
        return unaccented
    return "+" if "\u2500" <= text < "\u2580" else "?"  # the rest of the box-drawing block


def _stroke_for(bits: int) -> str:
    """The character that runs the same way as a Braille character's dots."""
    dots = sorted((y, x) for bit, (x, y) in enumerate(BRAILLE_DOTS) if bits >> bit & 1)
    (top, start), (bottom, end) = dots[0], dots[-1]
    if len(dots) == 1:
        return "."
    if bottom - top < 2:
        return "-" if any(x != start for _, x in dots) else "|"
    return "|" if start == end else "\\" if start < end else "/"
