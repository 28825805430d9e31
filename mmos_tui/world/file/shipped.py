"""The worlds that come with the package. Listing them needs neither numpy nor tcod."""

import tomllib
from pathlib import Path


def shipped_worlds() -> dict[str, Path]:
    """The worlds that come with the package, by name."""
    package = Path(__file__).parents[2]
    folder = package / "worlds" if (package / "worlds").is_dir() else package.parent / "worlds"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def descriptions() -> dict[str, str]:
    return {
        name: tomllib.loads(path.read_text("utf-8")).get("description", "")
        for name, path in shipped_worlds().items()
    }
