"""Adventurers run from a fight that they are losing, and bandage themselves afterwards."""

from mmos_tui import Brain, Intent, Turn, act, heal

brain = Brain()


@brain.interrupt(on="hit")
def flee_when_hurt(turn: Turn) -> Intent | None:
    health = turn.me.hp / turn.me.max_hp
    turn.because(f"health {health:.0%}, needs < 40%", health=health)
    return turn.flee(turn.attackers()) if health < 0.4 else None


@brain.add(before="pvp")
def bandage(turn: Turn) -> Intent | None:
    health = turn.me.hp / turn.me.max_hp
    turn.because(f"health {health:.0%}, needs < 40%", health=health)
    if health >= 0.4:
        return None
    return Intent("bandage", [act("bandage", 4, effects=[heal(turn.me.max_hp / 2)])])
