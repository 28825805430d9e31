import pytest

from mmos_tui.analysis.fights.scan import list_fights
from mmos_tui.model.events import Hit
from mmos_tui.query.bouts import FIGHT_KINDS, ended_bouts
from tests.support.debugger import Debugger


def test_a_won_fight_has_the_figures_of_mmos_fights():
    user = Debugger.on()
    user("goto 45")
    timeline = user.head.timeline
    with pytest.raises(StopIteration) as end:
        work = list_fights(user.head.journal, timeline)
        while True:
            next(work)
    listed = [
        (
            row.attacker,
            row.start,
            row.end,
            row.defender_damage,
            row.attacker_damage,
            row.kite_seconds,
        )
        for row in sorted(end.value.value, key=lambda row: row.end)
        if row.outcome == "attacker_died"
    ]
    bouts = ended_bouts(list(timeline.events(kinds=FIGHT_KINDS, actor=1)), 1, 450, 100)
    assert len(listed) > 2
    assert [(b.other, b.start, b.end, b.dealt, b.taken, b.kite_ticks / 10) for b in bouts] == listed


def test_a_fight_that_no_event_ends_is_over_after_a_lull():
    blows = [Hit(1, 2, 5, 95, tick=10), Hit(2, 1, 7, 93, tick=20)]
    assert ended_bouts(blows, 1, 120, 100) == []
    [bout] = ended_bouts(blows, 1, 121, 100)
    assert (bout.start, bout.end, bout.dealt, bout.taken, bout.outcome) == (10, 20, 5, 7, "")
