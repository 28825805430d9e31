"""The mob types, items and professions that every world starts with."""

from functools import partial

from mmos_tui.world.spec import ItemSpec, MobSpec, ProfessionSpec

MOBS = {
    "rat": MobSpec(glyph="r", health=25.0, damage=3.0, speed=2.2, reach=0.9, gold=1.5),
    "boar": MobSpec(glyph="b", health=50.0, damage=4.0, speed=1.8, reach=0.9),
    "crab": MobSpec(glyph="c", health=40.0, damage=3.0, speed=1.2, reach=0.9),
    "wolf": MobSpec(glyph="d", health=35.0, damage=5.0, speed=2.6, reach=0.9, aggro=4.0),
    "goblin": MobSpec(glyph="g", health=40.0, damage=4.0, reach=0.9, aggro=3.0, gold=3.0),
    "troll": MobSpec(
        glyph="O", health=60.0, damage=7.0, speed=1.5, reach=0.9, gold=4.0, gear_chance=0.12
    ),
    "archer": MobSpec(
        glyph="a", style="archer", health=35.0, speed=2.4, reach=6.0, comfort=3.0, gold=3.0
    ),
    "witch": MobSpec(
        glyph="w",
        style="caster",
        health=40.0,
        damage=3.5,
        attack_speed=0.7,
        speed=2.7,
        aggro=5.0,
        reach=7.0,
        comfort=3.0,
        gold=3.0,
        gear_chance=0.1,
    ),
}

# For each style that kites, the type whose reach and comfort distance a new type starts with.
KITING_MODELS = {"archer": MOBS["archer"], "caster": MOBS["witch"]}

PROFESSIONS = {
    "mining": ProfessionSpec(gathers="ore"),
    "foraging": ProfessionSpec(gathers="flax"),
    "smithing": ProfessionSpec(),
    "tailoring": ProfessionSpec(),
}

_weapon = partial(ItemSpec, kind="weapon", profession="smithing")
_armour = partial(ItemSpec, kind="armour", profession="tailoring")

ITEMS = {
    "ore": ItemSpec(value=4),
    "flax": ItemSpec(value=4),
    "cudgel": ItemSpec(kind="weapon", bonus=2.0, value=10, sold=True, drops_from=1),
    "dagger": _weapon(bonus=3.0, value=16, level=1, recipe={"ore": 2}),
    "short_sword": _weapon(bonus=4.0, value=24, level=1, drops_from=3, recipe={"ore": 3}),
    "broadsword": _weapon(bonus=7.0, value=45, level=3, drops_from=7, recipe={"ore": 4}),
    "runed_blade": _weapon(bonus=11.0, value=90, level=6, recipe={"ore": 4}),
    "padded_vest": ItemSpec(kind="armour", bonus=10.0, value=10, sold=True, drops_from=1),
    "linen_cloak": _armour(bonus=15.0, value=16, level=1, recipe={"flax": 2}),
    "quilted_coat": _armour(bonus=22.0, value=24, level=1, drops_from=3, recipe={"flax": 3}),
    "brigandine": _armour(bonus=38.0, value=45, level=3, drops_from=7, recipe={"flax": 4}),
    "warded_robe": _armour(bonus=60.0, value=90, level=6, recipe={"flax": 4}),
}
