"""The app when the ground shifts under it: another timeline, another brain, a lost past."""

from textual import events

from mmos_tui.history import saved_runs
from mmos_tui.history.saved_runs import RunFolder
from mmos_tui.sources.live.brains import run_brain_source
from mmos_tui.sources.opening import live_session, replay_session
from tests.support.app import opened
from tests.support.debugger import shipped


async def test_an_id_can_be_something_else_on_another_timeline():
    async with opened() as user:
        await user.command(
            "goto 2", "spawn rat", "goto 1", "spawn adventurer", "goto 2", "select 4"
        )
        await user.command("timeline 1")
        assert "rat #4" in user.panel("#stats")
        await user.command("timeline 2")
        assert "explore" in user.panel("#stats")


async def test_the_inspector_answers_for_the_timeline_that_is_shown():
    async with opened() as user:
        await user.command("goto 1", "goto 1t", "set rest_need 0.95")
        await user.press(".", "i", "down", "enter")
        assert "95% tired" in user.screen
        await user.command("timeline 1")
        await user.press("escape", "enter")
        assert "Why not rest?" in user.screen
        assert "95% tired" not in user.screen


async def test_a_branch_that_is_newer_than_the_decision_can_be_inspected(tmp_path):
    source = "from mmos_tui import Brain\nbrain = Brain()\nbrain.add(name='mine')(lambda t: None)"
    async with opened() as user:
        await user.command("goto 1")
        user.session.source.use(run_brain_source(source, tmp_path / "mine.py"))
        await user.command("why-not mine")
        assert "mine was not in the brain" in user.screen


async def test_the_log_lets_go_of_what_the_cap_has_dropped(monkeypatch):
    monkeypatch.setattr(saved_runs, "run_cap_bytes", lambda: 40_000)
    async with opened(session=live_session(shipped("duel"), store=RunFolder.create())) as user:
        monkeypatch.setattr(type(user.session.source), "save_is_due", False)
        await user.command('filter kind == "death" and actor == 1', "goto 8m")
        assert "00:50.6" in user.panel("#log")
        user.session.save()
        await user.press("tab", "home", "right")
        assert "00:50.6" not in user.panel("#log")
        assert "blows" in user.panel("#log")


async def test_a_file_that_is_cut_short_under_a_replay_is_reported(tmp_path):
    path = tmp_path / "run.mmos"
    async with opened() as user:
        await user.command("goto 3m", "goto 1", f"save {path}")
    async with opened(session=replay_session(path)) as user:
        path.write_bytes(b"")
        await user.press("space")
        await user.wait(100)
        await user.press("i", "r", "w", "G")
        assert "changed since it" in user.screen
        assert user.app.return_code is None


async def test_input_that_arrives_as_the_app_closes_is_dropped():
    async with opened() as user:
        await user.press(".")
    for event in (events.Key("full_stop", "."), events.Paste("x")):
        await user.app.on_event(event)
    assert user.head.tick == 1
