from mmos_tui import MobBrain, heal

mob_brain = MobBrain()


@mob_brain.add(before="back_away", species="witch")
def mend(turn):
    casts = turn.memory.get("casts", 0)
    turn.gauge("Mana", 30 - casts, 30)
    turn.because(f"health {turn.me.hp:.0f}, needs < 40", casts=casts)
    if turn.me.hp >= 40 or casts >= 30:
        return None
    turn.memory["casts"] = casts + 1
    return turn.act("mend", 1.0, effects=[heal(5)])


@mob_brain.aggro
def usual(turn):
    return turn.noticed
