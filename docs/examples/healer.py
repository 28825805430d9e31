"""Shamans heal the most wounded mob nearby, for as long as their mana lasts."""

from mmos_tui import MobBrain, MobPlan, MobTurn, heal

mob_brain = MobBrain()

FULL_MANA = 8.0  # seconds of casting


@mob_brain.add(before="attack", species="shaman")
def mend(turn: MobTurn) -> MobPlan | None:
    mana = turn.memory.get("mana", FULL_MANA)
    turn.gauge("Mana", mana, FULL_MANA)
    tiles = 12 if turn.action else 8  # a spell that has begun carries further, or it would dither
    wounded = [ally for ally in turn.allies(within=tiles) if ally.hp < ally.max_hp * 0.7]
    turn.because(f"{len(wounded)} wounded within {tiles} tiles, and {mana:.1f} s of mana")
    if not wounded or mana <= 0:
        return None
    patient = min(wounded, key=lambda ally: ally.hp)
    turn.consider(patient)
    turn.memory["mana"] = round(mana - 0.1, 1)  # a branch runs on every tick, which is 0.1 s
    return turn.act("mend", 1.0, effects=[heal(20, patient)])
