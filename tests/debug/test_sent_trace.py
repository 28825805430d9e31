import pytest

from mmos_tui.model.errors import InputError
from mmos_tui.sources.opening import replay_session
from tests.support.debugger import Debugger
from tests.support.feeds import behaviour_tree, feed_recording, skirmish, utility


def replaying(folder, lines):
    return Debugger(replay_session(feed_recording(folder / "a.mmos", lines)))


@pytest.mark.parametrize(
    ("game", "tick", "name", "answer"),
    [
        (behaviour_tree, 5, "charge", "charge was never reached, as battery low? failed."),
        (behaviour_tree, 5, "recharge", "recharge failed."),
        (behaviour_tree, 5, "sweep", "it did: sweep."),
        (behaviour_tree, 13, "sweep", "sweep was never reached, as recharge was running."),
        (utility, 0, "sleep", "sleep scored 0.5, and work won with 0.6."),
    ],
)
def test_why_not_answers_from_a_feeds_own_trace(tmp_path, game, tick, name, answer):
    user = replaying(tmp_path, game())
    assert user(f"goto {tick}t", f"why-not {name}") == f"At {tick}t {answer}"


def test_why_not_says_when_the_game_sent_no_trace(tmp_path):
    with pytest.raises(InputError, match="It chose approach, but the game sent no trace"):
        replaying(tmp_path, skirmish())("goto 1", "why-not flee")


def test_an_actor_that_died_and_went_in_one_tick_is_shown_as_dead(tmp_path):
    user = replaying(tmp_path, skirmish())
    user("select Grub", "goto 5")
    assert (user.head.view.name, user.head.view.is_dead) == ("Grub", True)


def test_a_bare_row_after_the_winner_was_not_reached(tmp_path):
    trace = [{"branch": "attack"}, {"branch": "flee", "taken": True}, {"branch": "idle"}]
    decision = {"type": "decision", "id": "orc", "intent": "flee", "trace": trace}
    answer = replaying(tmp_path, [{"tick": 0, "id": "orc"}, decision]).line.run("why-not idle")
    assert answer.verdict == "At 0t idle was never reached, as flee won first."
    assert [rung.verdict for rung in answer.rungs] == ["declined", "won", "unreached"]
