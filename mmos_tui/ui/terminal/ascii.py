"""What stands in for each character on a terminal that shows only ASCII."""

import unicodedata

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
    "&": "♣♠§",
    "%": "¤",
    "^": "▲△▴↑⇧",
    "v": "▼▽▾↓",
    ">": "▶▷▸►→⇒»›≥⏵❯↳",
    "<": "◀◁◂◄←⇐«‹≤⏴⏎↵",
    "A": "Δ",
    "H": "⌂",
    "n": "∩",
    "*": "◆★☆✦♦♥",
    "o": "◇○◦□°øœ",
    "O": "●◉ØŒ",
    "T": "†",
    "x": "×✗✘✕",
    "/": "╱÷",
    "\\": "╲",
    "!": "⚠≠",
    "'": "‘’′",
    '"': "“”„″",
    "a": "æ",
    "d": "đð",
    "l": "ł",
    "L": "Ł",
    "s": "ß",
}

_TABLE = {glyph: plain for plain, glyphs in STAND_INS.items() for glyph in glyphs}


def to_ascii(text: str) -> str:
    """Return the one ASCII character for a cell's text."""
    if stand_in := _TABLE.get(text[:1]):
        return stand_in
    unaccented = unicodedata.normalize("NFKD", text)[:1]
    if unaccented and unaccented.isascii():
        return unaccented
    return "+" if "\u2500" <= text < "\u2580" else "?"  # the rest of the box-drawing block
