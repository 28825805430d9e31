from pathlib import Path

import pytest

from mmos_tui import MobBrain, Simulation, load_world
from mmos_tui.history.journal import Journal

RELEASES = Path(__file__).parents[1] / "releases"


def fighting_mobs(path):
    journal = Journal.open(path)
    timeline = journal.timeline()
    for event in timeline.events(kinds=["plan"]):
        view = journal.game.view(timeline.frame(event.tick), event.actor)
        if view and view.actor.plan:
            yield view


@pytest.mark.parametrize(
    ("reason", "sentence"),
    [
        ("hurt (badly); within reach", "Hurt (badly); within reach, so it holds its ground."),
        ("", "Its branch wait won, so it holds its ground."),
    ],
)
def test_a_users_reason_is_shown_as_written(tmp_path, reason, sentence):
    brain = MobBrain()

    @brain.add
    def wait(turn):
        turn.because(reason)
        return turn.hold()

    with Simulation(load_world("duel"), mob_brain=brain, record=tmp_path / "run.mmos") as run:
        run.run("5s")
    assert next(fighting_mobs(tmp_path / "run.mmos")).fight_words[0] == sentence


@pytest.mark.parametrize("name", ["0.1.0/forked", "0.2.0/forked"])
def test_a_released_recording_gives_its_own_reasons(name):
    views = list(fighting_mobs(RELEASES / f"{name}.mmos"))
    assert views
    for view in views:
        assert view.fight_words[0].lower().startswith(f"{view.actor.reason}, so it ")
