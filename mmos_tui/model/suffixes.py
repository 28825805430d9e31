"""Keeps a file's content in agreement with its suffix."""

from pathlib import Path

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

_FROM_A_RECORDING = "To make one, use :record in the app, or mmos export."
_FROM_TABLE = "To make one, use mmos table."
# For each suffix that promises a format: what that is, and how to get one if mmos can write it.
_FORMATS = {
    ".mmos": ("a recording", "To make one, use :save in the app, or --record."),
    ".toml": ("a world file", "To make one, use :write in the app, or mmos world new."),
    ".jsonl": ("JSON lines", "To make them, use mmos run --events, or mmos events."),
    ".demo": ("a demo script", "To make one, use :record in the app."),
    ".cast": ("an asciicast", _FROM_A_RECORDING),
    ".gif": ("a GIF", _FROM_A_RECORDING),
    ".mp4": ("a video", _FROM_A_RECORDING),
    ".png": ("a PNG picture", _FROM_A_RECORDING),
    ".svg": ("an SVG picture", _FROM_A_RECORDING),
    ".json": ("JSON", ""),
    ".ndjson": ("JSON lines", ""),
    ".csv": ("a CSV table", _FROM_TABLE),
    ".parquet": ("a Parquet table", _FROM_TABLE),
    ".tsv": ("a table", ""),
    ".py": ("Python code", ""),
    ".html": ("a web page", ""),
    ".pdf": ("a PDF document", ""),
    **dict.fromkeys((".yaml", ".yml"), ("YAML", "")),
    **dict.fromkeys((".jpg", ".jpeg", ".webp"), ("a picture", "")),
    **dict.fromkeys((".mov", ".webm", ".mkv", ".avi"), ("a video", "")),
    **dict.fromkeys((".gz", ".zip", ".zst", ".xz", ".bz2"), ("a compressed file", "")),
}
# Programs commonly keep JSON lines under these names too.
_ALSO_FIT = {".jsonl": (".json", ".ndjson")}


def check_suffix(path: Path, content: str) -> None:
    """Raise InputError if the file's name promises another format than it is about to hold.

    `content` is that format's own suffix, such as `.mmos`. A name with no suffix, or with one
    that promises nothing, such as `.bak`, is accepted.
    """
    suffix = path.suffix.lower()
    if suffix in _FORMATS and suffix not in (content, *_ALSO_FIT.get(content, ())):
        promised, advice = _FORMATS[suffix]
        message = (
            f"{path} would hold {_FORMATS[content][0]}, so name it {path.stem}{content}. "
            f"A {suffix} file is {promised}. {advice}"
        )
        raise InputError(printable(message.strip()))
