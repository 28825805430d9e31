from mmos_tui import Brain, Intent, Turn

brain = Brain()


@brain.replace("combat")
def combat(turn: Turn) -> Intent | None:
    for mob in turn.mobs():
        if mob.kites:
            turn.consider(mob, rejected="it kites")
        elif mob.reachable and not mob.returning:
            turn.consider(mob)
            turn.because(f"the nearest that stands its ground is {mob.distance:.1f} tiles away")
            return turn.kill(mob)
    turn.because("nothing nearby stands its ground")
    return None
