"""Recordings outlive releases, so the stored schema may only grow.

A new field goes at the end of its struct, with a default, and is then added here.
"""

import msgspec
import pytest

from mmos_tui.model import entities, event_base, events, evidence, frame, motion, shape
from mmos_tui.model.events import EVENT_TYPES, Death, Hit, Login, other_id

PINNED = """
Walk array: points start end tiles_per_tick
Ramp array: value start per_tick limit
Shape array: name kind at color radius heading angle size points
Effect array: kind amount target
Goal array: kind label target to action subject duration_ticks timeout_ticks started effects
Drives array: fight explore craft trade
Skill array: profession level practice
Kite array: remaining recovery_timer exhausted kiting
Retreat array: remaining recovery_timer turn_timer exhausted fleeing_since retreats
Meter array: name value max phase
Adventurer array type=1: id name faction home speed_factor speed attack_speed reach detection
    drives fixed_rolls state until logout_after deaths timeouts fun attacker attacked_at level
    max_hp damage weapon armour skills bag errands_ended memory xp gold kills rested_kills
    rest_need decisions decided_at cooldown intent target goals walk hp next_swing gauges hit_at
    interrupt trying shapes
Mob array type=2: id species name style spawner home level max_hp damage speed fixed_rolls state
    until target plan reason lost_since kite walk hp next_swing branch planned_at retreat action
    memory gauges trying shapes
Node array type=3: id site refills_at
Listing array type=4: id seller item price expires
Setup array type=0: id next_id changes brain rules
Frame map: tick entities
Candidate map: name id at distance weight rejected chosen level
Check map: branch taken reason roll chance purpose inputs candidates depth status score
Event map kind=Event: tick seq
Login map kind=login: actor name level max_hp damage speed tick seq
Logout map kind=logout: actor name level tick seq
Decision map kind=decision: actor branch intent goals label trace target interrupted reason tick seq
GoalDone map kind=goal_done: actor goal target tick seq
IntentEnd map kind=intent_end: actor intent goal outcome seconds reason target tick seq
Hit map kind=hit: actor target damage hp action tick seq
Heal map kind=heal: actor target amount hp action tick seq
Kill map kind=kill: actor target target_level xp rested pvp tick seq
Death map kind=death: actor killer tick seq
Revive map kind=revive: actor place tick seq
LevelUp map kind=level_up: actor level tick seq
Rested map kind=rested: actor kills tick seq
Sail map kind=sail: actor phase place tick seq
Spawn map kind=spawn: actor name level tick seq
Fight map kind=fight: actor phase target reason mob_branch mob_trace tick seq
Plan map kind=plan: actor plan previous target distance reason mob_branch mob_trace tick seq
KitePhase map kind=kite: actor phase remaining target tick seq
RetreatPhase map kind=retreat: actor phase remaining target cause reason tick seq
Gold map kind=gold: actor amount reason action tick seq
Item map kind=item: actor item count reason tick seq
Equip map kind=equip: actor item slot tick seq
Profession map kind=profession: actor profession level tick seq
Auction map kind=auction: actor phase listing item price target tick seq
CommandEvent map kind=command: text actor sent sent_at tick seq
"""
STRUCTS = {
    name: struct
    for module in (motion, shape, entities, frame, evidence, event_base, events)
    for name, struct in vars(module).items()
    if isinstance(struct, msgspec.StructMeta) and struct.__module__ == module.__name__
}
LINES = {line.split()[0]: line for line in PINNED.replace("\n    ", " ").strip().splitlines()}


def test_every_struct_is_pinned():
    assert list(STRUCTS) == list(LINES)


@pytest.mark.parametrize("name", LINES)
def test_layout_tag_and_field_order(name):
    struct = STRUCTS[name]
    config = struct.__struct_config__
    layout = "array" if config.array_like else "map"
    tag = "" if config.tag is None else f" {config.tag_field}={config.tag}"
    assert f"{name} {layout}{tag}: {' '.join(struct.__struct_encode_fields__)}" == LINES[name]


def test_every_kind_of_event_can_be_decoded():
    subclasses = {struct for struct in STRUCTS.values() if events.Event in struct.__bases__}
    assert set(EVENT_TYPES.values()) == subclasses


def test_an_event_is_stored_with_its_kind_tick_and_seq():
    hit = Hit(1, 2, 10.0, 0.0, tick=0, seq=0)
    stored = {"kind": "hit", "actor": 1, "target": 2, "damage": 10, "hp": 0, "tick": 0, "seq": 0}
    assert msgspec.to_builtins(hit) == stored
    assert msgspec.convert(stored, events.AnyEvent) == hit


def test_the_other_actor_is_the_killer_or_the_target():
    found = map(other_id, (Death(1, 7), Hit(1, 8, 1, 1), Login(1, "Wren", 1, 1, 1, 1)))
    assert list(found) == [7, 8, None]
