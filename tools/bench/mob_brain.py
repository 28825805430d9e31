"""A mob brain of three branches, each of which looks at the fight and seldom takes over."""

from mmos_tui import MobBrain

mob_brain = MobBrain()


@mob_brain.add(before="back_away")
def finish_the_wounded(turn):
    turn.because(f"its target has {turn.target.hp:.0f} health")
    return turn.attack() if turn.target.hp < 5 and turn.distance < 1 else None


@mob_brain.add(before="back_away")
def stand_at_full_health(turn):
    turn.because(f"health {turn.me.hp:.0f} of {turn.me.max_hp:.0f}")
    return turn.attack() if turn.me.hp == turn.me.max_hp and turn.distance < 1 else None


@mob_brain.add(before="back_away")
def hold_at_a_distance(turn):
    turn.because(f"{turn.distance:.1f} tiles away")
    return turn.hold() if turn.distance > 30 else None
