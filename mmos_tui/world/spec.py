"""The schema of a world file."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from mmos_tui.world.rules import (
    Amount,
    Chance,
    Count,
    Level,
    Positive,
    Rules,
    Seconds,
    Speed,
    Tiles,
    ours,
    published,
)

MAX_FILE_BYTES = 16 * 2**20
MAX_MAP_SIDE = 2048
MAX_ACTORS = 50_000
MAX_SEED = 2**63 - 1
MAX_ENTRIES = 50_000  # nodes, spawners or groups of adventurers
MAX_PLACES = 2000  # islands, settlements, docks or zones
MAX_TYPES = 500  # mob types, items or professions, and the names in any short list
MAX_CORNERS = 200
PARAM_TABLES = ("brain", "mob_brain")

Name = Annotated[str, Meta(min_length=1, max_length=60)]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]
Population = Annotated[int, Meta(ge=0, le=MAX_ACTORS)]
Side = Annotated[int, Meta(ge=16, le=MAX_MAP_SIDE)]
Width = Annotated[int, Meta(ge=28, le=MAX_MAP_SIDE)]  # one generated island needs 28 columns
Coordinate = Annotated[int, Meta(ge=-10_000, le=10_000)]
Spot = tuple[Coordinate, Coordinate]
Offset = Annotated[float, Meta(ge=-10_000, le=10_000)]
Names = Annotated[tuple[Name, ...], Meta(max_length=MAX_TYPES)]
Corners = Annotated[tuple[tuple[Offset, Offset], ...], Meta(max_length=MAX_CORNERS)]
Line = Annotated[str, Meta(max_length=300)]
At = Annotated[Spot, ours("Its tile: x, y, from 0 at the top left")]
Levels = tuple[Level, Level]
Param = bool | int | float | str

_TYPES = Meta(max_length=MAX_TYPES)
_PLACES = Meta(max_length=MAX_PLACES)
_ENTRIES = Meta(max_length=MAX_ENTRIES)


class Table(Struct, frozen=True, kw_only=True):
    """A table of a world file. Each field is a key, annotated with its range and meaning."""


class MapSpec(Table, frozen=True):
    text: Annotated[str, ours("The land, one character a tile")]


class GenerateSpec(Table, frozen=True):
    seed: Annotated[Seed, ours("Decides the land and all that stands on it")] = 1
    width: Annotated[Width, ours("Tiles from west to east")] = 200
    height: Annotated[Side, ours("Tiles from north to south")] = 84
    islands: Annotated[Level, ours("How many islands; if left out, no more than fit")] = 5
    adventurers: Annotated[Population, ours("How many adventurers")] = 40
    mobs: Annotated[Population, ours("How many mobs")] = 100
    contested: Annotated[Chance, ours("Share of the islands that have PvP ground")] = 0.25
    opening: Annotated[bool, ours("Whether one adventurer starts in sight of a lone witch")] = False


class MobSpec(Table, frozen=True):
    """A type of mob. A mob's brain sees its own as `turn.settings`."""

    name: Annotated[Name | None, ours("What it is called; its key if left out")] = None
    glyph: Annotated[Name | None, ours("Its character on the map; its initial if left out")] = None
    style: Annotated[Literal["melee", "archer", "caster"], ours("The last two kite")] = "melee"
    health: Annotated[Positive, ours("Health at level 1")] = 40.0
    damage: Annotated[Amount, ours("Damage at level 1")] = 4.0
    attack_speed: Annotated[Speed, ours("Attacks a second")] = 1.0
    speed: Annotated[Amount, ours("Tiles a second")] = 2.0
    aggro: Annotated[Tiles, ours("Tiles within which it starts a fight; 0 is calm")] = 0.0
    reach: Annotated[Tiles, ours("Tiles that its attack reaches")] = 1.0
    comfort: Annotated[Tiles, ours("Tiles inside which it backs away, if it kites")] = 0.0
    leash: Annotated[Tiles, ours("Tiles from home at which it gives up")] = 20.0
    kite_speed: Annotated[Amount, ours("Times its speed at which it backs away")] = 0.8
    kite_budget: Annotated[Seconds, published("Seconds that it may kite; 0 is unlimited")] = 2.5
    kite_recovery: Annotated[Seconds, published("Seconds that it holds when that is spent")] = 5.0
    panic_fraction: Annotated[Chance, ours("Share of comfort at which it panics; 0 is never")] = 0.0
    flee_below: Annotated[Chance, ours("Share of health at which it flees; 0 is never")] = 0.0
    retreat_budget: Annotated[Seconds, published("Seconds that it may flee; 0 is unlimited")] = 12.0
    retreat_recovery: Annotated[Seconds, published("Seconds that it holds when that is spent")] = (
        8.0
    )
    retreat_min: Annotated[Seconds, published("Shortest retreat, in seconds")] = 1.5
    retreat_max: Annotated[Seconds, published("Longest retreat, in seconds")] = 8.0
    safe_distance: Annotated[Tiles, ours("Tiles from its target at which it may escape")] = 12.0
    turn_chance: Annotated[Chance, published("Chance a second that it turns to fight")] = 0.15
    turn_chance_step: Annotated[Chance, published("Added to that for each retreat in a fight")] = (
        0.2
    )
    turn_hold: Annotated[Seconds, published("Seconds without fleeing after it turns")] = 6.0
    gold: Annotated[Amount, ours("Mean gold dropped, times its level")] = 2.0
    gear_chance: Annotated[Chance, ours("Chance that it drops gear")] = 0.06

    @property
    def kites(self) -> bool:
        return self.style != "melee"


class ItemSpec(Table, frozen=True):
    name: Annotated[Name | None, ours("What it is called; its key if left out")] = None
    kind: Annotated[Literal["material", "weapon", "armour"], ours("What it is for")] = "material"
    bonus: Annotated[Amount, ours("Damage that a weapon adds, or health for armour")] = 0.0
    value: Annotated[Count, ours("Its worth in gold")] = 5
    sold: Annotated[bool, ours("Whether vendors stock it")] = False
    drops_from: Annotated[Level | None, ours("The lowest level of mob that drops it")] = None
    profession: Annotated[Name | None, ours("The profession that crafts it")] = None
    level: Annotated[Level, ours("The profession level that crafting it needs")] = 1
    recipe: Annotated[dict[Name, Level], ours("Materials that crafting it uses")] = field(
        default_factory=dict
    )


class ProfessionSpec(Table, frozen=True):
    gathers: Annotated[Name | None, ours("The item that its nodes yield; none for a craft")] = None


class IslandSpec(Table, frozen=True):
    name: Annotated[Name, ours("What it is called")]
    at: At


class SettlementSpec(Table, frozen=True):
    name: Annotated[Name, ours("What it is called")]
    at: Annotated[Spot, ours("Its inn's tile; the stalls stand around it")]
    vendor: Annotated[bool, ours("Whether it has a vendor")] = True
    auction: Annotated[bool, ours("Whether it has an auction house")] = False
    trainers: Annotated[Names, ours("The professions that are taught here")] = ()


class DockSpec(Table, frozen=True):
    name: Annotated[Name, ours("What it is called")]
    at: Annotated[Spot, ours("A land tile with water on one of its four sides")]


class ZoneSpec(Table, frozen=True):
    name: Annotated[Name, ours("What it is called")]
    corners: Annotated[Corners, ours("Three or more x, y pairs")]
    levels: Annotated[Levels, ours("Lowest and highest level of its mobs")] = (1, 30)
    faction: Annotated[Name | None, ours("The faction that owns it")] = None
    pvp: Annotated[bool, ours("Whether enemies may fight here")] = False


class NodeSpec(Table, frozen=True):
    profession: Annotated[Name, ours("The profession that gathers it")]
    at: At
    level: Annotated[Level, ours("The profession level that it needs")] = 1
    yields: Annotated[Level, ours("Items that it gives")] = 2
    refill: Annotated[Seconds, ours("Seconds before it is stocked again")] = 45.0


class SpawnerSpec(Table, frozen=True):
    mob: Annotated[Name, ours("A key under [mobs], or a built-in type")]
    at: At
    radius: Annotated[Tiles, ours("Tiles from there within which mobs spawn and stroll")] = 4.0
    count: Annotated[Population, ours("Mobs that it keeps alive")] = 1
    levels: Annotated[Levels, ours("Lowest and highest level")] = (1, 1)
    respawn: Annotated[Seconds, ours("Seconds before a dead mob is replaced")] = 30.0


class AdventurerSpec(Table, frozen=True):
    """One adventurer, or a group that starts together."""

    at: At
    count: Annotated[Population, ours("How many start here")] = 1
    radius: Annotated[Tiles, ours("Tiles from there within which they start")] = 0.0
    name: Annotated[Name | None, ours("Made up if left out; numbered if there are several")] = None
    faction: Annotated[Name | None, ours("Taken in turn from `factions` if left out")] = None
    level: Annotated[Level, ours("Starting level")] = 1
    gold: Annotated[Count | None, ours("Starting gold; `start_gold` if left out")] = None
    professions: Annotated[Names, ours("Professions that they already know")] = ()
    bag: Annotated[Names, ours("Items that they start with")] = ()
    speed_factor: Annotated[Speed | None, ours("Times `move_speed`; drawn if left out")] = None
    rest_need: Annotated[Chance, ours("Starting rest need")] = 0.0
    fight: Annotated[Chance | None, ours("A drive; drawn if left out")] = None
    explore: Annotated[Chance | None, ours("A drive; drawn if left out")] = None
    craft: Annotated[Chance | None, ours("A drive; drawn if left out")] = None
    trade: Annotated[Chance | None, ours("A drive; drawn if left out")] = None


class WorldSpec(Table, frozen=True):
    """A world file. Once resolved it has a `map`, and lists everything, built-in types too."""

    name: Annotated[Name, ours("What it is called; the file's name if left out")] = "World"
    description: Annotated[Line, ours("One line for `mmos world list`")] = ""
    seed: Annotated[Seed, ours("The dice; --seed replaces it")] = 1
    factions: Annotated[Names, ours("The sides, enemies of each other")] = (
        "Tide",
        "Ember",
    )
    map: MapSpec | None = None
    generate: GenerateSpec | None = None
    rules: Rules = Rules()
    mobs: Annotated[dict[Name, MobSpec], _TYPES] = field(default_factory=dict)
    items: Annotated[dict[Name, ItemSpec], _TYPES] = field(default_factory=dict)
    professions: Annotated[dict[Name, ProfessionSpec], _TYPES] = field(default_factory=dict)
    islands: Annotated[tuple[IslandSpec, ...], _PLACES] = ()
    settlements: Annotated[tuple[SettlementSpec, ...], _PLACES] = ()
    docks: Annotated[tuple[DockSpec, ...], _PLACES] = ()
    zones: Annotated[tuple[ZoneSpec, ...], _PLACES] = ()
    nodes: Annotated[tuple[NodeSpec, ...], _ENTRIES] = ()
    spawners: Annotated[tuple[SpawnerSpec, ...], _ENTRIES] = ()
    adventurers: Annotated[tuple[AdventurerSpec, ...], _ENTRIES] = ()
    # Overrides of the parameters of a user's brain, which keeps their defaults.
    brain: Annotated[dict[Name, Param], _TYPES] = field(default_factory=dict)
    mob_brain: Annotated[dict[Name, Param], _TYPES] = field(default_factory=dict)
