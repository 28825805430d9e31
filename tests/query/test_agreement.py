"""Every figure that two views show is the same in both, and equals a plain count of the events."""

from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from mmos_tui.analysis.stats.scan import gather_stats
from mmos_tui.analysis.trial import Question, Trial
from mmos_tui.model.as_json import plain_event
from mmos_tui.model.errors import InputError
from mmos_tui.query.activities import Activities
from mmos_tui.query.fights.bouts import RecentFights, latest_bout, list_bouts, shares_in
from mmos_tui.query.fights.rows import list_fights
from mmos_tui.query.fights.tracker import FightsNow
from mmos_tui.query.scanning import Scan
from mmos_tui.query.totals import RunningTotals
from mmos_tui.sources.live.brains import load_brain
from tests.support.feeds import feed_journal
from tests.support.headless import Tape, brain_of, finish
from tests.support.hunt import generated_world, seeds, some_command

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
BOMB = """
    mob_brain = MobBrain()

    @mob_brain.add
    def explode(turn):
        return turn.act("explode", 0.5, [damage(30, turn.target), damage(9999)])
"""


def brawl(seed):
    """A feed whose actors fight, heal, die, come back and leave, with its lines in any order."""
    random, hp = Random(seed), {}
    if seed % 2:
        yield {"type": "hello", "tick_seconds": 0.25}
    for tick in range(0, 1500, 1 + seed % 3):
        yield {"type": "tick", "tick": tick}
        me, other = random.sample("abcdef", 2)
        alive, roll = {key for key in hp if hp[key] > 0}, random.random()
        if me not in alive:
            if roll < 0.2:
                hp[me] = 30
                yield {"id": me, "hp": 30, "max_hp": 30, "state": "idle"}
        elif roll < 0.05:
            yield {"id": me, "state": random.choice(["idle", "hunt"])}
        elif roll < 0.08 and other in alive:
            yield {"type": "event", "kind": "heal", "id": me, "target": other, "amount": 2}
        elif roll < 0.3 and other in alive and tick // 250 % 2 == 0:
            damage = random.choice([3, 7.5, 12])
            hp[other] -= damage
            lines = [{"type": "event", "kind": "hit", "id": me, "target": other, "damage": damage}]
            if hp[other] <= 0:
                lines.append({"type": "event", "kind": "death", "id": other, "killer": me})
            yield from random.sample(lines, len(lines))
            is_gone = hp[other] <= 0 and roll < 0.15
            yield {"id": other, "gone": True} if is_gone else {"id": other, "hp": hp[other]}


class Run:
    """A journal, with its events as `mmos events` prints them."""

    def __init__(self, journal, summary=None):
        self.journal, self.summary = journal, summary
        self.game, self.timeline = journal.game, journal.timeline()
        self.events = [plain_event(event) for event in self.timeline.events()]
        self.principals = {e["actor"] for e in self.events if e["kind"] in ("login", "decision")}
        fighters = Counter(e["target"] for e in self.all("hit"))
        self.fighters = [actor for actor, _ in fighters.most_common(5)]

    def all(self, kind, first=0, last=10**9, **fields):
        found = (e for e in self.events if e["kind"] == kind and first <= e["tick"] <= last)
        return [e for e in found if all(e.get(name) == value for name, value in fields.items())]

    def damage(self, first, last, **fields):
        return pytest.approx(
            sum(e["damage"] for e in self.all("hit", first, last, **fields)), abs=0.01
        )

    def bouts(self, actor):
        return finish(list_bouts(self.game, self.timeline, actor))


@cache
def run_of(kind, seed):
    if kind == "feed":
        return Run(feed_journal(list(brawl(seed))))
    world, brain, ticks = {
        "duel": ("duel", None, 2000),
        "bomb": ("duel", brain_of(BOMB), 1000),
        "pack": ("camp", load_brain(EXAMPLES / "pack.py"), 1000),
        "boss": (str(EXAMPLES / "crypt.toml"), load_brain(EXAMPLES / "boss.py"), 1200),
    }.get(kind) or (generated_world(seed), None, 1200)
    tape, random = Tape(world, seed=seed, brain=brain), Random(seed)
    trial = Trial(tape.runner, Question(ticks))
    while not trial.is_over:
        trial.step()
        if kind == "meddled" and trial.tick % 40 == 0 and not trial.is_over:
            with suppress(InputError):
                tape.command(some_command(random, tape.runner.engine))
    return Run(tape.run(0).journal, None if kind == "meddled" else trial.summary())


KINDS = ["duel", "bomb", "pack", "boss", "generated", "meddled", "feed"]


@pytest.fixture(params=[(kind, seed + 1) for kind in KINDS for seed in seeds(2)], ids=str)
def run(request):
    return run_of(*request.param)


def test_deaths_and_decisions(run):
    deaths = [e["tick"] for e in run.all("death") if e["actor"] in run.principals]
    stats = finish(gather_stats(run.journal, run.timeline))
    assert stats.deaths == sum(stats.deaths_by_attackers.values()) == len(deaths)
    chosen = Counter(e["intent"] for e in run.all("decision"))
    assert Counter({intent: spent.decisions for intent, spent in stats.time.items()}) == chosen
    if run.summary:
        assert (run.summary.outcomes["deaths"], run.summary.intents) == (len(deaths), chosen)
    chart = RunningTotals(Scan(run.game, run.timeline))
    chart.catch_up()
    while chart.is_reading:
        chart.work()
    for tick in (run.timeline.newest, *deaths, *(death - 1 for death in deaths)):
        assert chart.at("deaths", tick) == sum(death <= tick for death in deaths)


def test_a_row_has_the_blows_of_its_span(run):
    rows = finish(list_fights(run.journal, run.timeline))
    assert rows
    for row in rows:
        span, attacker, defender = (row.start, row.end), row.attacker, row.defender
        assert row.attacker_damage == run.damage(*span, actor=attacker, target=defender)
        assert row.defender_damage == run.damage(*span, actor=defender, target=attacker)
        assert row.attacker_damage + row.defender_hurt_by_others == run.damage(
            *span, target=defender
        )
        died = {e["actor"] for e in run.all("death", row.end, row.end)} & {attacker, defender}
        assert row.outcome.endswith("_died") == bool(died)
    if run.game.has_mobs:
        assert len(run.all("fight", phase="start")) == sum(row.started_by != "pvp" for row in rows)
        assert len(run.all("kite", phase="exhausted")) == sum(row.exhaustions for row in rows)


def test_the_rows_have_all_the_kiting(run):
    since, ticks = {}, 0
    for e in run.events:
        has_ended = e["kind"] == "fight" and e["phase"] == "end" and e["reason"] != "switched"
        if e["kind"] == "kite" and e["phase"] == "start":
            since[e["actor"]] = e["tick"]
        elif (e["kind"] == "kite" or has_ended) and e["actor"] in since:
            ticks += e["tick"] + (e["phase"] == "exhausted") - since.pop(e["actor"])
    ticks += sum(run.timeline.newest + 1 - tick for tick in since.values())
    rows = finish(list_fights(run.journal, run.timeline))
    assert sum(row.kite_seconds for row in rows) == pytest.approx(ticks / 10)


def test_a_bout_sums_up_its_rows_and_its_events(run):
    rows = finish(list_fights(run.journal, run.timeline))
    for actor in run.fighters:
        bouts, taken = run.bouts(actor), 0
        assert all(one.end < later.start for one, later in pairwise(bouts))
        for bout in bouts:
            span, shares = (bout.start, bout.end), shares_in(run.game, run.timeline, bout)
            own = [
                r
                for r in rows
                if actor in (r.attacker, r.defender) and span[0] <= r.start <= span[1]
            ]
            assert all(row.end <= bout.end for row in own)
            assert sum(row.kite_seconds for row in own) == pytest.approx(bout.kite_ticks / 10)
            assert (bout.outcome == "lost") == bool(run.all("death", *span, actor=actor))
            for share in shares:
                assert share.taken == run.damage(*span, target=share.actor)
                blows = run.all("hit", *span, actor=share.actor)
                dealt = sum(e["damage"] for e in blows if e["target"] != share.actor)
                assert share.dealt == pytest.approx(dealt)
                heals = run.all("heal", *span, actor=share.actor)
                assert share.healed == pytest.approx(sum(e["amount"] for e in heals))
            attackers = {e["actor"] for e in run.all("hit", *span, target=actor)}
            assert attackers - {actor} <= set(bout.opponents)
            taken += shares[0].taken
        assert taken == run.damage(0, 10**9, target=actor)


def test_the_panel_and_a_death_story_have_the_bouts_of_the_whole_run(run):
    for actor in run.fighters[:3]:
        bouts, panel = run.bouts(actor), RecentFights(250)
        for bout in bouts:
            if bout.outcome == "lost":
                assert latest_bout(run.game, run.timeline, actor, bout.end) == bout
        for tick in map(run.timeline.nearest, range(7, run.timeline.newest, 37)):
            views = run.game.views(run.timeline.frame(tick))
            shown = panel.at(run.game, run.timeline, actor, tick, views).ended
            over = [bout for bout in bouts if bout.known_at <= tick]
            assert shown == over[len(over) - len(shown) :], tick
            assert shown or not over or over[-1].end < tick - 149, tick


def test_the_director_and_the_panel_name_the_same_opponents(run):
    director, panel, actor = FightsNow(), RecentFights(), run.fighters[0]
    for tick in map(run.timeline.nearest, range(1, run.timeline.newest, 23)):
        views = run.game.views(run.timeline.frame(tick))
        pairs = director.at(run.game, run.timeline, tick, views).pairs_of(actor)
        shown = panel.at(run.game, run.timeline, actor, tick, views).opponents
        assert sorted(pair.other_than(actor) for pair in pairs) == sorted(shown), tick


def test_activities_are_those_of_the_frames_and_add_up_to_the_stats(run):
    activities, timeline = Activities(run.game, run.timeline), run.timeline
    activities.catch_up()
    while activities.is_reading:
        activities.work()
    for tick in map(timeline.nearest, range(3, timeline.newest, 11)):
        views = {view.id: view for view in run.game.views(timeline.frame(tick))}
        for actor in {*views, *run.fighters}:
            view, expected = views.get(actor), None
            if view and view.is_principal:
                expected = (
                    "dead" if view.is_dead else view.activity if view.is_online else "offline"
                )
            elif view and not view.is_dead:
                expected = view.actor.plan or "not fighting"
            assert activities.at(actor, tick) == expected, (tick, actor)
    for actor in run.fighters[:2]:
        spent = Counter(activities.at(actor, tick) for tick in range(timeline.newest))
        del spent[None]
        time = finish(gather_stats(run.journal, timeline, actor)).time
        assert Counter({word: each.ticks for word, each in time.items()}) == spent
