from mmos_tui import Brain, Intent, Turn

brain = Brain()


@brain.add(before="combat")
def rest_when_hurt(turn: Turn) -> Intent | None:
    health = turn.me.hp / turn.me.max_hp
    turn.because(f"health {health:.0%}, needs < 60%", health=health)
    return turn.rest() if health < 0.6 else None
