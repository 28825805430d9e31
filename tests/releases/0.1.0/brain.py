from mmos_tui import Brain, Intent, idle

brain = Brain()


@brain.add(before="combat")
def catch_breath(turn):
    health = turn.me.hp / turn.me.max_hp
    turn.because(f"health {health:.0%}, needs < 80%", health=round(health, 3))
    if health < 0.8 and turn.chance("breath", 0.7):
        turn.memory["breaths"] = turn.memory.get("breaths", 0) + 1
        return Intent("breathe", [idle(3)], "a moment")
    return None


@brain.add(before="wander")
def brawl(turn):
    """Gives a fight an intent of another name, and a pause the name of the built-in fight."""
    mobs = turn.mobs()
    turn.because(f"{len(mobs)} mobs in view")
    if mobs and turn.chance("brawl", 0.5):
        return Intent("brawl", turn.kill(mobs[0]).goals, mobs[0].name)
    return Intent("kill", [idle(2)], "time") if turn.chance("loaf", 0.5) else None
