from mmos_tui.analysis.fights.scan import each_fight
from mmos_tui.model.events import Hit
from mmos_tui.query.bouts import FIGHT_KINDS, ended_bouts
from tests.support.debugger import Debugger


def test_a_fight_has_the_figures_of_mmos_fights():
    user = Debugger.on()
    user("goto 55")
    timeline, rows = user.head.timeline, []
    list(each_fight(user.head.journal, timeline, rows.append))
    bouts = ended_bouts(list(timeline.events(kinds=FIGHT_KINDS, actor=1)), 1, 550, 100)
    *won, lost = bouts
    assert [(b.other, b.start, b.end, b.dealt, b.taken, b.kite_ticks / 10) for b in won] == [
        (r.attacker, r.start, r.end, r.defender_damage, r.attacker_damage, r.kite_seconds)
        for r in rows
        if r.outcome == "attacker_died"
    ]
    fatal = [row for row in rows if row.outcome == "defender_died"]
    assert (lost.outcome, lost.helpers + 1) == ("lost", len(fatal))
    assert (lost.start, lost.end) == (min(r.start for r in fatal), max(r.end for r in fatal))
    assert lost.kite_ticks / 10 == max(row.kite_seconds for row in fatal)


def test_a_fight_that_no_event_ends_is_over_after_a_lull():
    blows = [Hit(1, 2, 5, 95, tick=10), Hit(2, 1, 7, 93, tick=20)]
    assert ended_bouts(blows, 1, 120, 100) == []
    [bout] = ended_bouts(blows, 1, 121, 100)
    assert (bout.start, bout.end, bout.dealt, bout.taken, bout.outcome) == (10, 20, 5, 7, "")
