import pytest

from mmos_tui.model.errors import InputError
from mmos_tui.sources.opening import replay_session
from tests.support.debugger import Debugger
from tests.support.scenario import draw_world


def test_print_shows_a_value_at_the_playhead():
    user = Debugger.on(draw_world("@......m"))
    user("goto 2t", "set hp 40")
    assert user("print hp / max_hp") == "hp / max_hp = 0.4"
    me, mob = user.head.frame.actors()
    gap = mob.walk.at(2)[0] - me.walk.at(2)[0]
    assert user("print me.distance") == f"me.distance = {gap:g}"
    assert user("goto 1t", "print hp") == "hp = 100"


def test_a_pin_stays_with_its_actor_and_is_saved(tmp_path):
    user = Debugger.on(draw_world("@......m"))
    user("goto 2t", "set hp 40", "pin hp", "pin hp", "select 2", "pin species", "pin level")
    user("unpin 3", f"save {tmp_path / 'a.mmos'}")
    reader = replay_session(tmp_path / "a.mmos")
    assert [pin.value_in(reader.head.game, reader.head.frame) for pin in reader.pins] == [
        40,
        "dummy",
    ]
    with pytest.raises(InputError, match='Did you mean "species"'):
        user("unpin specie")


@pytest.mark.parametrize(("short", "name"), [("pa", "pause"), ("unm", "unmark"), ("pr", "print")])
def test_a_command_may_be_cut_short(short, name):
    assert Debugger.on().line.find(short).name == name
