"""Worlds and commands drawn from a seed, for tests that look at many runs.

MMOS_HUNT=N runs N seeds for longer, in place of the few short ones of the suite.
"""

import os
import shlex
from random import Random

from mmos_tui.sim import dice, edits
from mmos_tui.world.file.load import parse_world

HUNT = int(os.environ.get("MMOS_HUNT", "0"))

# Life is quick here, so that a short run has trade, rests, voyages and logouts in it.
_BRISK = {
    "min_session": 40,
    "offline_min": 2,
    "offline_max": 10,
    "start_gold": 60,
    "errand_cooldown": 5,
    "rest_need_rate": 0.01,
    "listing_time": 30,
    "pvp_chance": 0.6,
}
_VARIATIONS = {
    "move_speed": (0.5, 3, 9),
    "attack_speed": (0.4, 3, 20),
    "reach": (0, 0.1, 3),
    "detection_range": (3, 25),
    "max_level": (2, 4),
    "xp_per_level": (7, 30),
    "health_regen": (0, 0.5),
    "revive_time": (0, 1),
    "share_mobs": (True, False),
    "errands": (True, False),
    "bag_size": (0, 2, 30),
    "attack_timeout": (0, 3),
    "timeout_slack": (0, 1),
    "walk_timeout_factor": (0, 0.7),
    "give_up_time": (0, 1),
    "inn_safe_radius": (0, 12),
    "kite_refund_rate": (0, 3),
    "boat_speed": (2, 40),
    "mobs.witch.kite_budget": (0, 0.25, 9),
    "mobs.witch.kite_recovery": (0, 0.35),
    "mobs.witch.leash": (2, 6),
    "mobs.witch.style": ("melee", "archer"),
    "mobs.archer.speed": (0, 8),
    "mobs.archer.aggro": (2, 15),
    "mobs.archer.flee_below": (0.4, 1),
    "mobs.archer.retreat_budget": (0, 0.5),
    "mobs.witch.panic_fraction": (0.4, 1),
    "mobs.wolf.flee_below": (0.5, 0.9),
    "mobs.rat.aggro": (0.5, 9),
    "mobs.boar.health": (1, 400),
}


def seeds(in_the_suite):
    return range(HUNT or in_the_suite)


def generated_world(seed):
    random = Random(seed)
    rules = dict(_BRISK)
    for name in random.sample(sorted(_VARIATIONS), seed % 5):
        rules[name] = random.choice(_VARIATIONS[name])
    land = {
        "seed": seed,
        "width": random.randint(70, 100),
        "height": random.randint(36, 48),
        "islands": random.randint(2, 3),
        "adventurers": 12,
        "mobs": random.randint(15, 30),
        "contested": 1,
    }
    text = "[generate]\n" + "".join(f"{key} = {value}\n" for key, value in land.items())
    return parse_world(text, rules=rules)


def some_command(random, engine):
    """Any command on this frame. The engine may refuse it."""
    frame, land = engine.frame, engine.state.land
    actor = random.choice(frame.actors() + frame.adventurers())
    x, y = random.choice(frame.actors()).walk.at(frame.tick)
    x, y = min(land.width - 1, int(x) + random.randint(0, 3)), int(y)
    field = random.choice(sorted(edits._SETTABLE[type(actor)]))
    rule = random.choice(sorted(_VARIATIONS))
    zone = random.choice(engine.state.world.spec.zones).name
    return random.choice(
        (
            f"spawn {random.choice(('witch', 'wolf', 'adventurer'))} {x} {y} 2",
            f"remove {actor.id}",
            f"set {actor.id} {field} {random.choice((0, 0.5, 1, 2, 7, 300))}",
            f"set {actor.id} {field} {random.choice((0, 0.5, 1, 2, 7, 300))}",
            f"teleport {actor.id} {x} {y}",
            f"drop {actor.id}",
            f"try {actor.id} {random.choice(('rest', 'wander', 'attack', 'hold', 'duck'))}",
            f"roll {actor.id} {random.choice(dice.BRAIN_PURPOSES + dice.ADVENTURER_PURPOSES)} 0",
            f"rule {rule} {str(random.choice(_VARIATIONS[rule])).lower()}",
            f"rule {shlex.quote(f'zones.{zone}.pvp')} {random.choice(('true', 'false'))}",
        )
    )
