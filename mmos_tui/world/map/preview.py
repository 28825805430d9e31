"""A picture of a world's map, for a terminal."""

from collections.abc import Iterator
from math import ceil

import numpy as np
from rich.text import Text

from mmos_tui.model.motion import Tile
from mmos_tui.world.map.ground import Ground
from mmos_tui.world.map.terrain import SYMBOLS
from mmos_tui.world.world import World

_GROUND_STYLES = {
    Ground.WATER: "#2b5278 on #10243c",
    Ground.MOUNTAIN: "#d8d8dc on #55555e",
    Ground.GRASS: "#6f9c52 on #35562c",
    Ground.SAND: "#c4b078 on #867646",
    Ground.FOREST: "#4f9a4c on #1c3c20",
    Ground.HILL: "#a8a068 on #555530",
    Ground.ROAD: "#d0b488 on #65523a",
}
# A later mark covers an earlier one.
_MARKS = {
    "node": ("*", "bold #7fe0e0 on #101014"),
    "spawner": ("m", "bold #ff8070 on #101014"),
    "adventurers": ("@", "bold #ffffff on #101014"),
    "dock": ("D", "bold #80c0ff on #101014"),
    "inn": ("I", "bold #ffd860 on #101014"),
    "misplaced": ("!", "bold #ffffff on #d02020"),
}


def preview(world: World, columns: int) -> Iterator[Text]:
    """The lines of a map that fits that many columns, with x and y marked, then its legend."""
    land = world.land
    margin = len(str(land.height - 1)) + 1
    columns = max(1, columns - margin)
    scale = max(ceil(land.width / columns), ceil(land.height / columns))
    shrunk = land.terrain[scale // 2 :: scale, scale // 2 :: scale]
    size = ceil(land.height / scale), ceil(land.width / scale)
    kinds = np.zeros(size, np.uint8)
    kinds[: shrunk.shape[0], : shrunk.shape[1]] = shrunk

    looks = [(SYMBOLS[ground], _GROUND_STYLES[ground]) for ground in Ground] + [*_MARKS.values()]
    names = [ground.name.lower() for ground in Ground] + [*_MARKS]
    for name, (x, y) in sorted(_marks(world), key=lambda mark: names.index(mark[0])):
        kinds[y // scale, x // scale] = names.index(name)
    ruler = "".join(f"{x * scale:<10}" for x in range(0, size[1], 10))
    if len(ruler := ruler.rstrip()) > columns:
        ruler = ruler.rpartition(" ")[0].rstrip()
    yield Text(" " * margin + ruler, "dim")
    for y, row in enumerate(kinds.tolist()):
        yield Text.assemble((f"{y * scale:{margin - 1}} ", "dim"), *(looks[kind] for kind in row))

    line = Text()
    for kind in np.unique(kinds):
        entry = Text.assemble(looks[kind], f" {names[kind]}")
        if line and len(line) + 2 + len(entry) > margin + columns:
            yield line
            line = Text()
        line = Text("  ").join([line, entry]) if line else entry
    yield line
    if scale > 1:
        yield Text(f"One character is {scale}×{scale} tiles.", "dim")


def _marks(world: World) -> Iterator[tuple[str, Tile]]:
    land, sections = world.land, ("nodes", "spawners", "adventurers", "docks", "settlements")
    for name, section in zip(_MARKS, sections, strict=False):
        for entry in getattr(world.spec, section):
            x, y = entry.at
            if 0 <= x < land.width and 0 <= y < land.height:
                yield name if land.ground.mask[y, x] else "misplaced", entry.at
