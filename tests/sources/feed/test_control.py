"""Commands, forks, restarts and `verify`, on a small game that really runs."""

import json
import sys
from functools import partial

import pytest

from mmos_tui.debug.trying import trying
from mmos_tui.history.journal import Journal
from mmos_tui.model.errors import InputError
from mmos_tui.query.search import finish
from mmos_tui.sources.feed import replay
from tests.support.feeds import advance_until, started, wait_until
from tests.support.headless import mmos
from tests.support.played_game import played_game


@pytest.fixture
def playing(tmp_path):
    return partial(played_game, tmp_path)


def test_a_command_at_the_newest_tick_goes_to_the_game_that_is_running(playing):
    with playing() as game:
        game.do("goto 5t")
        assert game.do("set hp 7") == "Done: set hp 7."
        assert (game["hp"], game.head.tick, game.starts[1:]) == (7, 5, [])
        (event,) = game.head.timeline.events(kinds=["command"])
        assert event.sent == {"command": "set", "id": "orc", "field": "hp", "value": 7}
        game.steps(1)
        assert (game["hp"], game["state"], game.head.tick) == (6, "flee", 6)


@pytest.mark.parametrize(
    ("typed", "args"),
    [
        ("spawn wolf 3 -4.5", ["wolf", 3, -4.5]),
        ('spawn "dire wolf" "3" true null', ["dire wolf", "3", True, None]),
        ('spawn [1, 2] {"a": "b c"}', [[1, 2], {"a": "b c"}]),
        (
            "spawn $(reboot); `id` 007 NaN 1e999",
            ["$(reboot);", "`id`", "007", "NaN", "1e999"],
        ),
        ("send quit", []),
    ],
)
def test_the_values_of_a_command_are_data(playing, typed, args):
    with playing() as game:
        assert game.do(typed).startswith("Done")
        (heard,) = game.head.timeline.events(kinds=["heard"])
        name = typed.removeprefix("send ").split()[0]
        assert heard.fields["command"] == {"command": name, "id": "orc", "args": args}


def test_mistakes_in_a_command_change_nothing(playing):
    with playing() as game:
        assert game.do("set mana 1") == "The game refused :set mana 1: no such field"
        assert "is not JSON" in game.do('set note "open')
        assert "64 bits" in game.do(f"set hp {2**70}")
        assert '"commands": {"teleport": ""}' in game.do("teleport 1 2")
        assert game.do("spawn") == "Write :spawn KIND X Y"
        assert not list(game.head.timeline.events(kinds=["command"]))
        game.do('set orc note="a = b"')
        assert game["note"] == "a = b"


@pytest.mark.parametrize(
    "kind", [{}, {"STRIDE": 3}, {"WAITS": 3}, {"NUMBERED": False}, {"LENGTH": 7}], ids=str
)
def test_a_change_in_the_past_forks_and_no_real_change_equals_the_original(playing, kind):
    with playing(**kind) as game:
        game.steps(3)
        game.do("set luck 0", "set hp 40")
        game.steps(9)
        old, end = game.head.timeline, game.head.tick
        game.steps(1)
        game.session.seek(old.nearest(end - 2, backwards=True), old)
        start, hp, count = game.head.tick, game["hp"], len(game.journal.timelines)
        assert f"This is timeline {count + 1}" in game.do(f"set hp {hp}")
        same = game.head.timeline
        game.do(f"goto {end}t")
        assert all(same.frame(t).entities == old.frame(t).entities for t in range(start, end))
        game.do(f"goto {start}t", "set hp 1000", f"goto {end}t")
        assert game["hp"] > 900 > same.frame(end).entities[game.head.selected].fields["hp"]
        assert game.alive == [3]
        assert mmos("verify", game.saved(), "--", sys.executable, game.path).exit_code == 0


def test_a_fork_has_its_own_later_episodes_and_shares_the_earlier(playing):
    with playing(LENGTH=4) as game:
        game.steps(9)
        game.session.seek(1, game.journal.timeline(2))
        game.do("set hp 9")
        game.steps(4)
        assert "episode" not in game.session.status
        for journal in game.journal, Journal.open(game.saved()):
            runs = [[(t.id, t.episode) for t in journal.timeline(n).whole_run()] for n in (1, 5)]
            assert runs == [[(1, 1), (2, 2), (3, 3)], [(1, 1), (4, 2), (5, 3)]]


def test_an_earlier_timeline_runs_on_unless_the_code_has_changed(playing):
    with playing() as game:
        game.do("goto 40t", "goto 10t", "set hp 99", "timeline 1", "goto 45t")
        assert (game.head.timeline.id, game.head.tick, game["hp"], game.alive) == (1, 45, 4, [3])
        game.do("timeline 2")
        game.steps(1)
        assert (game.head.tick, game["hp"]) == (11, 98)
        game.edit("FLEE_BELOW = 10_000, 1, 1, True, 20", "FLEE_BELOW = 10_000, 1, 1, True, 30")
        said = game.do("timeline 1", "goto 50t")
        assert said.startswith("Timeline 1 can only be viewed")
        assert 'at 20t: orc #1, field state, was "hunt" and is now "flee"' in said
        assert (game.head.timeline.newest, game.alive) == (45, [4])


@pytest.mark.parametrize(
    ("edit", "command", "words"),
    [
        (("Random(1)", "Random()"), "set hp 1", "did not repeat itself at 0t: orc #1, field luck"),
        (("10_000, 1", "10_000, 2"), "set hp 1", "field tick, was 1 and is now 2"),
        (("range(3)", "range(0)"), "set hp 1", "ended early, at 0t. The game exited with status 0"),
        (('orc["hp"] -= 1', 'orc["hp"] -= 1 // (tick != 4)'), "set hp 1", "ZeroDivisionError"),
        (("in orc:", "in ():"), "set hp 1", "refused :set luck 5: no such field"),
        (('["set", "try", "quit"', '["set", "try"'), "send quit", "no longer lists that command"),
        ((), "set mana 1", "The game refused :set mana 1: no such field"),
        ((), "die", "exited with status 1. Its last output: out of memory"),
    ],
)
def test_a_fork_that_fails_says_why_and_costs_nothing(playing, edit, command, words):
    with playing() as game:
        game.do("goto 2t", "set luck 5", "goto 9t", "goto 6t")
        game.edit(*edit or ("", ""))
        assert words in game.do(command)
        assert (len(game.journal.timelines_by_id), game.alive) == (1, [1])
        game.do("goto 12t")
        assert (game["hp"], len(game.starts)) == (37, 2)


def test_a_game_that_never_answers_is_given_up(playing, monkeypatch):
    with playing() as game:
        game.do("goto 5t", "goto 2t")
        is_hung = lambda intake: 1e9 * bool(intake.reader.command)  # noqa: E731
        monkeypatch.setattr(replay.Intake, "seconds_unanswered", property(is_hung))
        assert game.do("hang").startswith("The game has not answered :hang in ")
        assert (len(game.journal.timelines_by_id), game.alive) == (1, [1])


def test_a_cancelled_fork_costs_nothing(playing):
    with playing() as game:
        game.do("goto 300t", "goto 299t")
        assert game.line.run("set hp 1") is None
        wait_until(lambda: next(game.session.task.steps) > 5, lambda: None)
        assert game.session.task.label == "Replaying the game"
        game.session.cancel()
        assert (len(game.journal.timelines_by_id), game.alive) == (1, [1])


def test_a_game_that_offers_less_says_what_it_lacks_and_is_started_once(playing):
    with playing(HELLO={"commands": {"set": "", "try": ""}}) as game:
        assert game.do("goto 5t", "set hp 3") == "Done: set hp 3."
        assert '"repeatable": true' in game.do("goto 2t", "set hp 3")
        with pytest.raises(InputError, match='"repeatable": true'):
            trying(game.session, "rest")
        assert len(game.starts) == 1
        new = game.restart()
        assert (new.newest, game.alive) == (2, [2])
        assert "can only be viewed" in game.do("goto 9t")


def test_try_compares_with_a_future_that_differs_in_nothing_else(playing):
    with playing() as game:
        game.do("goto 35t")
        old, new = finish(trying(game.session, "rest"))
        found = game.compared(old, new)
        assert (old.id, new.id, old.newest, found.tick) == (1, 2, new.newest, 30)
        assert [side.doing for side in found.decision.sides] == ["flee", "rest"]

        game.do("timeline 1", "goto 50t", "set hp 99", "goto 35t")
        old, new = finish(trying(game.session, "rest"))
        assert old.origin.cause == "baseline"
        assert not list(old.events(kinds=["command"]))


@pytest.mark.parametrize("kind", [{}, {"WAITS": 2}, {"LENGTH": 9}], ids=str)
def test_a_restart_runs_the_new_code_with_the_same_commands(playing, kind):
    with playing(**kind) as game:
        game.do("set hp 26")
        game.steps(13)
        game.session.step(-1)
        old, tick = game.head.timeline, game.head.tick
        same = game.restart()
        assert (same.episode, same.origin.cause) == (old.episode, "restart")
        assert same.frame(tick).entities == old.frame(tick).entities
        game.edit('"flee" if', '"hide" if')
        new = game.restart()
        found = game.compared(old.whole_run()[0], new.whole_run()[0])
        assert [side.doing for side in found.decision.sides] == ["flee", "hide"]
        game.edit("import json", "import jsno")
        with pytest.raises(InputError, match=r"The restart failed.*jsno"):
            game.restart()
        assert game.alive == [3]


def test_verify_names_where_an_edit_changed_the_game(playing):
    def verify(*flags):
        return mmos("verify", path, *flags, "--", sys.executable, game.path)

    with playing(LENGTH=6) as game:
        game.steps(8)
        game.do("set hp 21")
        game.steps(3)
        path = game.saved()
    assert verify().stdout.startswith("Verified 12 ticks in 2 episodes")
    game.edit("True, 20", "True, 19")
    found = json.loads(verify("--json").stdout)
    assert (found["timeline"], found["difference"]["tick"]) == (2, 4)
    assert (found["difference"]["name"], found["difference"]["field"]) == ("orc", "state")
    game.edit("range(3)", "range(1)")
    assert (verify().exit_code, "ended early" in verify().stdout) == (1, True)
    assert "-- COMMAND" in mmos("verify", path).stderr


def commands_of(timeline):
    run = timeline.whole_run()
    return [(t.episode, e.tick, e.text) for t in run for e in t.events(kinds=["command"])]


@pytest.mark.parametrize("length", [4, 9])
def test_a_restart_sends_each_command_on_its_own_tick_when_episodes_change_length(playing, length):
    with playing(LENGTH=6) as game:
        game.do("goto 5t", "set luck 1")
        game.steps(3)
        game.do("set luck 2")
        game.steps(1)
        game.edit("LENGTH = 6", f"LENGTH = {length}")
        sent = commands_of(game.restart())
        assert sent == [(1, 5, "set luck 1"), (2, 2, "set luck 2")][length == 4 :]
        left_out = ["The restart left out :set luck 1: episode 1 ends before its tick"]
        assert game.session.source.intake.reader.assumptions == left_out * (length == 4)


def test_a_command_and_the_selection_stay_with_their_actor_when_its_number_changes(playing):
    with playing() as game:
        game.do("set hp 9", "goto 2t")
        game.edit('send(type="hello", **HELLO)', 'send(type="hello", **HELLO); send(id="imp")')
        new = game.restart()
        (command,) = new.events(kinds=["command"])
        game.session.switch_to(new)
        assert (command.actor, game.head.selected, game["key"]) == (2, 2, "orc")


def test_an_actor_that_only_one_timeline_has_is_named_and_not_taken_for_another(playing):
    with playing() as game:
        game.do("goto 2t", "summon imp", "goto 1t", "summon elf", "goto 2t", "select elf")
        assert game.compared(*game.journal.timelines).decision.name == "elf"
        game.do("timeline 1")
        assert game.head.selected != game.head.find("imp")


@pytest.mark.parametrize("is_mid_tick", [False, True])
def test_a_game_that_is_paused_in_mid_tick_takes_a_command_without_a_fork(
    playing, monkeypatch, is_mid_tick
):
    monkeypatch.setattr("mmos_tui.sources.feed.source._ANSWER_SECONDS", 0)
    with playing() as game:
        game.session.run()
        game.session.advance(0.1, 0)
        game.session.pause()
        if not is_mid_tick:
            advance_until(game.session, lambda: game.session.source.intake.is_waiting_for_step)
        assert game.do("set hp 7") == "Done: set hp 7."
        game.session.advance(0, 0)
        assert (game.head.tick, game["hp"], len(game.starts)) == (1, 7, 1)


def test_the_status_says_when_the_game_is_in_another_run(playing):
    with playing(LENGTH=3) as game:
        game.steps(4)
        game.session.seek(1, game.journal.timeline(1))
        game.do("set hp 9", "timeline 1")
        assert game.session.status == "game on timeline 3"


def test_a_game_that_never_waits_is_not_told_to_be_repeatable():
    hello = {"type": "hello", "repeatable": True, "commands": {"try": ""}}
    feed = f"{json.dumps(hello)}\n{json.dumps({'tick': 0, 'id': 'orc'})}"
    with started("echo", feed) as session, pytest.raises(InputError, match="send wait lines"):
        trying(session, "rest")
