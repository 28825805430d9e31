"""Mobs answer a call for help: a calm mob joins the fight of any ally within earshot."""

from mmos_tui import AggroTurn, MobBrain, Seen

mob_brain = MobBrain()

EARSHOT = 8  # tiles


@mob_brain.aggro
def answer_call(turn: AggroTurn) -> Seen | None:
    for ally in turn.allies(within=EARSHOT):
        if enemy := turn.actor(ally.target):
            turn.because(f"{ally.name} #{ally.id} is fighting, {ally.distance:.1f} tiles away")
            return enemy
    turn.because("no ally within earshot is fighting")
    return turn.noticed
