"""The counts of branches equal those that the branches keep themselves."""

from collections import Counter
from pathlib import Path

import pytest

from mmos_tui.analysis.check.scan import check
from mmos_tui.analysis.stats.scan import gather_stats
from mmos_tui.analysis.stats.tables import stats_lines
from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import SavedView
from mmos_tui.history.journal import Journal
from mmos_tui.sources.live.brains import load_brain
from mmos_tui.sources.opening import live_session
from mmos_tui.world.file.load import load_world
from tests.support.app import opened
from tests.support.feeds import feed_journal
from tests.support.headless import Tape, brain_of, finish

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
IDLE = """
    mob_brain = MobBrain()
    for name, register in [
        ("loses", brain.add(name="loses")),
        ("last", brain.add(after="wander", name="last")),
        ("jumpy", brain.interrupt(every=1, name="jumpy")),
        ("shy", mob_brain.add(name="shy")),
        ("late", mob_brain.add(after="close_in", name="late")),
        ("deaf", mob_brain.aggro(name="deaf")),
    ]:
        register(lambda turn: None)

    @mob_brain.add(after="shy")
    def stand(turn):
        return turn.hold()
"""


def counts_of(journal, actor=None):
    stats = finish(gather_stats(journal, journal.timeline(), actor))
    return {(count.kind, count.branch): count for count in stats.branches}


def hints_of(journal):
    return {h.branch: h for h in finish(check(journal, journal.timeline())).hints if h.branch}


@pytest.mark.parametrize("seed", [1, 2])
def test_the_counts_are_those_of_the_calls(seed):
    tape = Tape(str(EXAMPLES / "crypt.toml"), seed=seed, brain=load_brain(EXAMPLES / "boss.py"))
    tried, won = Counter(), Counter()

    def call(name, branch, turn):
        result = branch(turn)
        tried[name] += 1
        won[name] += result is not None
        return result

    tape.runner.engine.call = call
    counts = counts_of(tape.run(700).journal)
    assert {kind for kind, _ in counts} == {"decision", "interrupt", "plan", "aggro"}
    plans = list(tape.timeline.events(kinds=["plan"]))
    for (kind, name), count in counts.items():
        if kind == "plan":
            assert count.won == sum(plan.mob_branch == name for plan in plans)
            assert count.tried == sum(c.branch == name for plan in plans for c in plan.mob_trace)
        else:
            expected = tried[name] if kind == "decision" else None
            assert (count.tried, count.won) == (expected, won[name])


def test_check_hints_at_each_sort_of_branch_that_never_won(tmp_path):
    journal = Tape(brain=brain_of(IDLE)).run(300).journal
    hints, counts = hints_of(journal), counts_of(journal)
    assert set(hints) == {"loses", "last", "jumpy", "shy", "late", "deaf"}
    decisions = list(journal.timeline().events(kinds=["decision"]))
    assert (hints["loses"].out_of, hints["loses"].tick) == (len(decisions), decisions[0].tick)
    assert "no decision reached it" in hints["last"].detail and hints["last"].actor is None
    assert (counts["decision", "last"].tried, counts["interrupt", "jumpy"].tried) == (0, None)
    assert hints_of(Tape().run(100).journal) == {}

    # In an excerpt, a branch may be winning all along, with no change of plan to show it.
    tick = next(journal.timeline().events(kinds=["plan"])).tick
    save_excerpt(journal, tmp_path / "a.mmos", SavedView(), tick + 2, tick + 6)
    excerpt = hints_of(Journal.open(tmp_path / "a.mmos"))
    assert "shy" in excerpt and "stand" not in excerpt


def test_a_tree_tells_apart_the_nodes_that_share_a_name():
    def lines():
        for tick in range(5):
            sees = "success" if tick < 2 else "failure"
            rest = None if tick < 2 else "running"
            nodes = [("root", 0, "running"), ("hunt", 1, sees), ("go", 2, sees)]
            nodes += [("roam", 1, rest), ("go", 2, rest)]
            trace = [{"branch": b, "depth": d} | ({"status": s} if s else {}) for b, d, s in nodes]
            yield {"type": "tick", "tick": tick}
            yield {"id": "a", "x": 1, "y": 1}
            yield {"type": "decision", "id": "a", "intent": "walk", "trace": trace}

    journal = feed_journal(list(lines()))
    found = {name: (c.tried, c.applied, c.won) for (_, name), c in counts_of(journal).items()}
    assert found["root"] == (5, 5, 0)
    assert (found["root > hunt > go"], found["root > roam > go"]) == ((5, 2, 2), (3, 3, 3))
    text = stats_lines(finish(gather_stats(journal, journal.timeline())), journal.game.times)
    assert ["roam", ">", "go", "3", "3", "3"] in [line.split()[:6] for line in text]


@pytest.mark.parametrize("size", [(80, 24), (160, 48)], ids=str)
async def test_the_ladder_counts_up_to_the_decision_on_the_screen(size):
    session = live_session(load_world("duel"), brain=brain_of(IDLE))
    async with opened(session=session, size=size) as user:
        await user.command("goto 60s", "goto 30s")
        await user.press("i", "home", *["up"] * 9)
        so_far = len(list(user.head.timeline.events(0, 300, kinds=["decision"])))
        assert so_far < len(list(user.head.timeline.events(kinds=["decision"])))
        assert f"won 0 of {so_far} decisions so far" in user.words("#inspector")
        await user.command("why-not loses")
        assert f"loses: won 0 of {so_far} decisions so far" in user.screen
        assert f" 0/{so_far} " in user.screen
        await user.press("escape")
        assert (f" 0/{so_far} " in user.words("#inspector")) == (size[0] > 80)
