"""Brains that use every part of the API at random, for tests that look at many runs."""

from mmos_tui.sim.brain.actions import act, damage, gold, heal
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.intents import Intent
from mmos_tui.sim.mobs.brain import MobBrain


def with_busy_brains(engine):
    engine.brain, engine.mob_brain = _brain(), _mob_brain()
    return engine


def _brain():
    brain = Brain()

    @brain.add
    def count(turn):
        turn.memory["decisions"] = turn.memory.get("decisions", 0) + 1
        turn.because("counting", others=len(turn.adventurers()), mobs=len(turn.mobs()))

    @brain.interrupt(on="hit")
    def duck(turn):
        turn.gauge("nerve", turn.me.hp, turn.me.max_hp)
        return turn.flee(turn.attackers(), 6) if turn.chance("duck", 0.15) else None

    @brain.interrupt(every=2)
    def hex(turn):
        mobs = turn.mobs(4)
        if mobs and turn.chance("hex", 0.2):
            return Intent("hex", [act("hex", 0.3, [damage(15, mobs[0]), heal(5), gold(-1)])])
        return None

    return brain


def _mob_brain():
    brain = MobBrain()

    @brain.aggro(every=1)
    def join(turn):
        enemies = (turn.actor(ally.target) for ally in turn.allies(5))
        return next(filter(None, enemies), turn.noticed)

    @brain.add
    def whim(turn):
        if turn.tick >= turn.memory.get("until", 0):
            turn.memory.update(until=turn.tick + 12, whim=int(turn.roll("whim") * 16))
        others, allies, (x, y) = turn.adventurers(), turn.allies(6), turn.me.at
        turn.gauge("whim", turn.memory["whim"], 16)
        turn.because("on a whim", allies=len(allies), left=turn.retreat.remaining)
        match turn.memory["whim"]:
            case 0:
                return turn.flee()
            case 1:
                return turn.back_away(fire=False)
            case 2 if others:
                return turn.close_in(others[-1])
            case 3:
                return turn.move_to((x + 2, y))
            case 4 if allies:
                return turn.act("mend", 0.5, [heal(9, allies[0]), gold(-2, turn.target)])
            case 5:
                return act("burst", 1, [damage(8, turn.target), damage(20)])
            case 6 if turn.me.hp < 10:
                return turn.go_home()
        return None

    return brain
