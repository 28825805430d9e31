"""Every number in the simulation, by name. A world's `[rules]` table overrides any of them."""

from typing import Annotated

from msgspec import Meta, Struct

Chance = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0, le=1_000_000)]
Positive = Annotated[float, Meta(ge=0.001, le=1_000_000)]
Signed = Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]
Seconds = Annotated[float, Meta(ge=0, le=1_000_000)]
Tiles = Annotated[float, Meta(ge=0, le=10_000)]
Speed = Annotated[float, Meta(ge=0.001, le=1000)]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Few = Annotated[int, Meta(ge=0, le=1000)]
Level = Annotated[int, Meta(ge=1, le=1000)]


def published(meaning: str) -> Meta:
    """A default that comes from one of the two published systems."""
    return Meta(description=meaning, extra={"published": True})


def ours(meaning: str) -> Meta:
    """A default that fills what they leave open."""
    return Meta(description=meaning)


class Rules(Struct, frozen=True, kw_only=True):
    """The settings that apply to a whole world. Each has its range, meaning and default here."""

    # Adventurers
    base_health: Annotated[Positive, published("Health at level 1")] = 100.0
    health_per_level: Annotated[Amount, published("Health gained with each level")] = 10.0
    base_damage: Annotated[Amount, published("Damage at level 1")] = 10.0
    damage_per_level: Annotated[Amount, published("Damage gained with each level")] = 2.0
    attack_speed: Annotated[Speed, published("Swings a second")] = 1.0
    reach: Annotated[Tiles, published("Tiles that a swing reaches")] = 0.5
    move_speed: Annotated[Speed, published("Tiles a second, before the speed factor")] = 2.0
    speed_factor_min: Annotated[Speed, published("Lowest factor, drawn once per adventurer")] = 0.7
    speed_factor_max: Annotated[Speed, published("Highest factor")] = 1.3
    detection_range: Annotated[Tiles, published("Tiles within which a thing is nearby")] = 10.0
    max_level: Annotated[Level, published("The top level, at which XP stays 0")] = 30
    xp_per_mob_level: Annotated[Amount, published("XP for a kill, times the mob's level")] = 10.0
    xp_per_level: Annotated[Positive, published("XP for the next level, times this one")] = 100.0
    rested_multiplier: Annotated[Amount, published("What a rested kill's XP is multiplied by")] = (
        1.5
    )
    rested_kills_min: Annotated[Count, published("Fewest rested kills that a rest gives")] = 1
    rested_kills_max: Annotated[Count, published("Most rested kills that a rest gives")] = 20
    health_regen: Annotated[Chance, ours("Share of health regained a second")] = 0.03
    regen_delay: Annotated[Seconds, ours("Seconds after a blow before health returns")] = 5.0
    rest_need_rate: Annotated[Chance, ours("Rest need gained a second online")] = 0.002
    rest_need_fight_rate: Annotated[Chance, ours("The same, during an intent that attacks")] = 0.005
    rest_time: Annotated[Seconds, ours("Seconds that a rest takes")] = 8.0
    inn_safe_radius: Annotated[Tiles, ours("Tiles from an inn where no mob starts a fight")] = 5.0
    revive_time: Annotated[Seconds, ours("Seconds before the dead wake")] = 10.0

    # The brain
    decision_cooldown: Annotated[Seconds, published("Least seconds between two decisions")] = 0.5
    logout_chance: Annotated[Chance, published("Chance to log out, per decision")] = 0.15
    rest_threshold: Annotated[Chance, published("Rest need above which it seeks an inn")] = 0.7
    explore_chance: Annotated[Chance, published("Chance to sail from a nearby dock")] = 0.15
    wander_radius: Annotated[Tiles, published("Longest wander, in tiles")] = 4.0
    min_session: Annotated[Seconds, ours("Seconds online before the logout roll begins")] = 0.0
    session_spread: Annotated[Chance, ours("Share by which each session's hold varies")] = 0.5
    offline_min: Annotated[Seconds, ours("Shortest time logged out, in seconds")] = 60.0
    offline_max: Annotated[Seconds, ours("Longest time logged out, in seconds")] = 180.0
    share_mobs: Annotated[bool, ours("Whether another's target may be chosen")] = False
    mob_level_gap: Annotated[Few, ours("Levels above its own at which it still hunts")] = 3
    level_lean: Annotated[Amount, ours("How much the fight drive bends distance, per level")] = 0.4
    errands: Annotated[bool, ours("Whether the errand branch is on the list")] = True
    errand_cooldown: Annotated[Seconds, ours("Seconds that an errand stays shut, at least")] = 60.0

    # Goals
    walk_timeout_factor: Annotated[Amount, ours("A walk's timeout, in times its duration")] = 2.0
    timeout_slack: Annotated[Seconds, ours("Seconds added to all timeouts but an attack's")] = 5.0
    attack_timeout: Annotated[Seconds, ours("An attack's timeout, in seconds")] = 60.0
    idle_min: Annotated[Seconds, ours("Shortest pause after a wander, in seconds")] = 2.0
    idle_max: Annotated[Seconds, ours("Longest pause after a wander, in seconds")] = 6.0
    interact_time: Annotated[Seconds, ours("Seconds to trade, learn or log out")] = 2.0
    boat_speed: Annotated[Speed, ours("Tiles a second at sea")] = 6.0

    # PvP
    pvp_chance: Annotated[Chance, published("Chance to attack a nearby enemy, per decision")] = 0.25
    pvp_level_gap: Annotated[Few, published("Levels above its own at which it still attacks")] = 3
    pvp_kill_fun: Annotated[Signed, published("Fun for a PvP kill")] = 8.0
    pvp_death_fun: Annotated[Signed, published("Fun for a PvP death")] = -5.0
    retaliation_time: Annotated[Seconds, ours("Seconds for which a hit is remembered")] = 30.0

    # Professions and trade
    learn_cost: Annotated[Count, published("Gold that a trainer asks")] = 20
    max_profession_level: Annotated[Level, published("A profession's top level")] = 10
    max_professions: Annotated[Few, ours("Professions that one adventurer can know")] = 2
    practice_per_level: Annotated[Level, ours("Gathers or crafts for a profession level")] = 2
    start_gold: Annotated[Count, ours("Gold at the first login")] = 10
    bag_size: Annotated[Few, ours("Items that a bag holds")] = 12
    gather_time: Annotated[Seconds, ours("Seconds to gather a node")] = 3.0
    craft_time: Annotated[Seconds, ours("Seconds to craft an item")] = 3.0
    sell_threshold: Annotated[Few, ours("Spare items that make a trip to a vendor pay")] = 4
    vendor_pays: Annotated[Chance, ours("Share of an item's value that a vendor pays")] = 0.4
    vendor_asks: Annotated[Amount, ours("Times an item's value that a vendor asks")] = 1.5
    price_spread: Annotated[Chance, ours("Share by which a listing's price varies")] = 0.25
    max_listings: Annotated[Few, ours("Listings that one adventurer can have open")] = 3
    listing_time: Annotated[Seconds, ours("Seconds before a listing expires")] = 480.0
    outgrown_levels: Annotated[Few, ours("Levels above an island's mobs before leaving")] = 1

    # Mobs
    kite_refund_rate: Annotated[Amount, published("Budget regained per second not kiting")] = 0.5
    retreat_refund_rate: Annotated[Amount, published("Budget regained per second not fleeing")] = (
        0.25
    )
    mob_health_growth: Annotated[Amount, ours("Share of level 1 health gained a level")] = 0.25
    mob_damage_growth: Annotated[Amount, ours("Share of level 1 damage gained a level")] = 0.25
    engaged_reach: Annotated[Positive, ours("Times its reach that a firing mob allows")] = 1.1
    give_up_time: Annotated[Seconds, ours("Seconds with no way to a target before leaving")] = 6.0
    stroll_speed: Annotated[Speed, ours("Times its speed at which a mob strolls")] = 0.4
    stroll_pause_min: Annotated[Seconds, ours("Shortest pause between strolls, in seconds")] = 8.0
    stroll_pause_max: Annotated[Seconds, ours("Longest pause between strolls, in seconds")] = 24.0
