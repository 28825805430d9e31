import errno
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmos_tui.model.errors import InputError
from mmos_tui.sources.opening import replay_session
from mmos_tui.world.file.load import load_world
from tests.support.debugger import Debugger


@pytest.fixture
def user():
    user = Debugger.on()
    user("goto 1")
    return user


@pytest.mark.parametrize(
    ("typed", "journalled"),
    [
        ("set hp 5", "set 1 hp 5"),
        ("set Maren Holt me.gold = 7", "set 1 gold 7"),
        ("set witch speed 1", "set 2 speed 1"),
        ("set drives.fight 1", "set 1 fight 1"),
        ("spawn troll 9, 5 3", "spawn troll 9 5 3"),
        ("spawn adventurer 4", "spawn adventurer 14 5 4"),
        ("tele #3 9 5", "teleport 3 9 5"),
        ("rule move_speed=3", "rule move_speed 3"),
        (":rule mobs.witch.kite_budget 0", "rule mobs.witch.kite_budget 0"),
        ("remove archer", "remove 3"),
        ("drop", "drop 1"),
        ("roll logout 0", "roll 1 logout 0"),
    ],
)
def test_what_was_left_out_is_filled_in_before_it_is_journalled(user, typed, journalled):
    user(typed)
    assert [event.text for event in user.events("command")] == [journalled]


def test_the_maps_cursor_stands_in_for_a_place(user):
    user.line.cursor = 9, 5
    user("teleport", "spawn rat")
    assert [e.text for e in user.events("command")] == ["teleport 1 9 5", "spawn rat 9 5 1"]


def test_pvp_is_switched_by_a_zones_name():
    user = Debugger.on("frontier")
    zone = next(zone for zone in user.head.world.spec.zones if zone.pvp)
    user(f"pvp {zone.name.lower()} off")
    assert not next(z for z in user.head.world.spec.zones if z.name == zone.name).pvp


def test_a_fixed_roll_decides_the_next_decision(user):
    user("rule logout_chance 0.01", "roll logout 0", "drop")
    user.to_decision()
    assert user.events("decision")[-1].branch == "logout"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("spwan rat", 'Did you mean "spawn"'),
        ("s", "fits several commands: speed, select"),
        ("spawn wich", 'Did you mean "witch"'),
        ("spawn rat 0 0", "water or rock"),
        ("set hp", "Write :set"),
        ("set hpp 3", 'Did you mean "hp"'),
        ("set hp nan", "must be a number"),
        ("set Marren hp 3", "Nobody is called"),
        ("remove 999", "no actor with the id 999"),
        ("remove r", "2 actors match"),
        ("rule move_sped 2", 'Did you mean "move_speed"'),
        ("rule logout_chance 2", "logout_chance"),
        ("roll logot 0", 'Did you mean "logout"'),
        ("pvp on", "no zone here"),
        ("teleport", "Give X Y"),
        ("goto soon", "is not a time"),
        ("break knd == 1", 'Did you mean "kind"'),
        ("watch me.hpp", 'Did you mean "hp"'),
        ('break branch == "combt"', 'Did you mean "combat"'),
        ("spawn xyzzy", "There are rat, "),
        ("bookmark 10s", "would read as a time"),
        ("delete 4", "no breakpoint"),
        ("timeline 4", "no timeline 4"),
        ("pause now", "Write :pause"),
        ("save 'x", "quote"),
        ("why-not reest", 'Did you mean "rest"'),
    ],
)
def test_a_mistake_gets_a_message_and_changes_nothing_even_in_the_past(user, typed, message):
    user("goto 5t")
    before = user.head.frame, user.events(), user.session.view
    with pytest.raises(InputError, match=message):
        user(typed)
    assert (user.head.frame, user.events(), user.session.view) == before
    assert len(user.session.journal.timelines) == 1


WORDS = ["1", "2", "-1", "0.5", "1e999", "²", "#", "hp", "rat", "'", "=", "on", "all", "\x1b", "+"]


@settings(max_examples=300, deadline=None)
@given(st.data(), st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=4))
def test_no_line_does_worse_than_get_a_message(data, words):
    user = Debugger.on()
    user("goto 3t")
    name = data.draw(st.sampled_from(sorted(user.line.commands.keys() - {"save", "write"})))
    line = " ".join([name, *words])
    assert line.startswith(user.line.completions(line)[0])
    with suppress(InputError):
        user.line.run(line)


@pytest.mark.parametrize(
    ("typed", "stem", "word"),
    [
        ("why", "", "why-not"),
        ("why-not re", "why-not ", "rest"),
        ("rule mobs.witch.kite_b", "rule ", "mobs.witch.kite_budget"),
        ("select Maren H", "select ", "Maren Holt"),
        ('break kind == "dec', "break kind == ", '"decision"'),
        ("break tick > 3 and other.sty", "break tick > 3 and ", "other.style"),
    ],
)
def test_completion(user, typed, stem, word):
    assert user.line.completions(typed) == (stem, [word])


def test_a_change_in_the_past_forks_and_keeps_the_old_future(user):
    user("goto 20")
    old = user.events()
    assert "timeline 2" in user("goto 2", "remove witch")
    user("goto 20")
    assert user.events() != old
    user("timeline 1")
    assert (user.events(), user.head.tick) == (old, 200)


def test_a_bookmark_leads_back_to_its_own_timeline(user):
    user("goto 20", "bookmark the bug", "goto 2", "drop", "goto the bug")
    assert (user.head.timeline.id, user.head.tick) == (1, 200)
    user("goto -5", "goto +10t")
    assert user.head.tick == 160


def test_changes_are_listed_and_written(user, tmp_path):
    user("rule move_speed 3", "rule reach 1", "rule reach 0.5", "rule mobs.witch.leash 9")
    listed = [line.split(" (")[0].strip() for line in user("changes").lines[:-2]]
    assert listed == ["move_speed = 3", "mobs.witch.leash = 9"]
    user(f"write {tmp_path}/tuned")
    assert load_world(tmp_path / "tuned.toml").spec == user.head.world.spec
    with pytest.raises(InputError, match="--force"):
        user(f"write {tmp_path}/tuned.toml")


def test_a_saved_range_opens_at_the_bug(user, tmp_path):
    user("goto 50", "goto 33", "select archer", "break death", "watch hp", "bookmark here")
    user(f"save '{tmp_path}/a bug' 30 40")
    colleague = Debugger(replay_session(tmp_path / "a bug.mmos"))
    assert colleague.session.view == user.session.view
    assert colleague.head.frame == user.head.frame
    assert colleague.head.timeline.spans() == [(300, 400)]


def test_a_failed_write_spares_the_file_that_it_would_replace(user, tmp_path, monkeypatch):
    def half_write(path, text, **options):
        path.write_bytes(text[:9].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "mine.toml").write_text("precious")
    monkeypatch.setattr(Path, "write_text", half_write)
    with pytest.raises(InputError, match="No space left"):
        user(f"write {tmp_path}/mine.toml --force")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_a_time_never_leads_to_another_timeline(user):
    user("goto 5", "bookmark", "goto 2", "drop", "goto 00:05.0")
    assert user.head.timeline.id == 2
