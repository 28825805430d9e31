"""Names for islands, villages and zones."""

from itertools import count

from mmos_tui.world.generate.dice import Dice

_ISLAND = (
    "Gull Heron Otter Seal Raven Tern Puffin Curlew Osprey Selkie Amber Cinder Thistle Bracken "
    "Juniper Heather Rowan Lantern Anchor Pilgrim Tinker Mistral Sable Copper Ivory Whistle "
    "Kestrel Marlin Samphire Tamarisk"
)
_ISLAND_END = "Isle Holm Cay Skerry Island Rock"
_VILLAGE = (
    "Salt Ash Elder Fern Mill Oak Reed Stone Thorn Willow Briar Cold Dun Fair Gold Hazel "
    "Kings Lark Moss Nether Pen Red Sand Wren Wool Yar Brine Tide Marl Whit"
)
_VILLAGE_END = "wick haven mouth by ford stead combe bury"
_HOME = "Meadows Downs Fields Vale Commons Shore"
_WILD = "Wilds Moor Heath Fells Barrens Reach"


class Names:
    """Hands out names, none of them twice, and no first word twice until all are used."""

    def __init__(self, seed: int) -> None:
        self._dice = Dice(seed, "names")
        self._decks: dict[str, list[str]] = {}
        self._taken: set[str] = set()

    def island(self) -> str:
        return self._unique(f"{self._deal(_ISLAND)} {self._deal(_ISLAND_END)}")

    def village(self) -> str:
        return self._unique(self._deal(_VILLAGE) + self._deal(_VILLAGE_END))

    def zone(self, island: str, *, wild: bool) -> str:
        return self._unique(f"{island.split()[0]} {self._deal(_WILD if wild else _HOME)}")

    def _deal(self, words: str) -> str:
        if not self._decks.get(words):
            self._decks[words] = self._dice.shuffled(words.split())
        return self._decks[words].pop()

    def _unique(self, name: str) -> str:
        forms = (name, *(f"{word} {name}" for word in ("Little", "Great", "Old", "New", "Far")))
        free = next((form for form in forms if form not in self._taken), None)
        free = free or next(f"{name} {n}" for n in count(2) if f"{name} {n}" not in self._taken)
        self._taken.add(free)
        return free
