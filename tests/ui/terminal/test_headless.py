import random

import pytest
from textual.events import Key
from textual.screen import ModalScreen

from mmos_tui.sources.opening import live_session
from mmos_tui.ui.app import MmosApp
from mmos_tui.ui.terminal import Painter, grid_text
from mmos_tui.world.file.load import load_world
from tests.ui.terminal.emulator import appearance, emulate
from tests.ui.terminal.stand_in import Dialog, StandIn

SIZE = (70, 12)


@pytest.fixture(autouse=True)
def utf8_terminal(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.delenv("NO_COLOR", raising=False)


def listen(app, sent):
    """Collect what a terminal would be sent from now on, beginning afresh at each wipe."""

    def paint(rows):
        if text := app._painter.paint(rows):
            sent[:] = [text] if "\x1b[2J" in text else [*sent, text]
        return rows

    app.outgoing_rows = paint
    app.send_changes()


async def assert_equals_full_repaint(pilot, sent):
    await pilot.pause()
    await pilot.pause()  # a change under a modal screen takes two updates
    size = tuple(pilot.app.size)
    updated = appearance(emulate("".join(sent), size))
    assert updated == appearance(emulate(Painter().paint(pilot.app.screen_grid()), size))


async def test_the_real_apps_updates_equal_a_full_repaint():
    session, sent, dice = live_session(load_world("archipelago")), [], random.Random(1)
    app = MmosApp(session, fps=None)
    steps = "] z ? r resize w b b i resize m tab m L resize L"
    sizes = iter([(120, 36), (50, 16), (83, 25)])
    async with app.run_test(size=(80, 23)) as pilot:
        await pilot.pause()
        listen(app, sent)
        for step in steps.split():
            if step == "resize":
                await pilot.resize_terminal(*next(sizes))
            else:
                await pilot.press(step)
            session.run()
            for _ in range(2):
                app.advance(dice.choice([0.1, 3]))
                await pilot.pause()
            await assert_equals_full_repaint(pilot, sent)
    assert session.head.tick > 100


async def test_a_key_is_displayed_without_waiting_for_the_event_loop():
    app, sent = MmosApp(live_session(load_world("duel")), fps=None), []
    async with app.run_test(size=(80, 23)) as pilot:
        await pilot.pause()
        await pilot.pause()
        listen(app, sent)
        await app._dispatch_message(Key("full_stop", "."))
        assert "tick 1 " in emulate("".join(sent), (80, 23)).display[0]


async def test_updates_under_overlays_that_cut_wide_characters_equal_a_full_repaint():
    app, sent = StandIn(), []
    async with app.run_test(size=SIZE) as pilot:
        listen(app, sent)
        await assert_equals_full_repaint(pilot, sent)

        # The side panel shares these lines, and no dirty span touches it.
        app.field.stir(0, 1)
        app.field.stir(1, 1)
        await assert_equals_full_repaint(pilot, sent)

        overlay = app.query_one("#overlay")
        overlay.display = True
        for x in (5, 43, 44, 53, 54):  # both edges cut wide characters in two
            overlay.styles.offset = (x, 0)
            app.field.stir(1, x)
            await assert_equals_full_repaint(pilot, sent)
        overlay.display = False
        await assert_equals_full_repaint(pilot, sent)

        await app.push_screen(Dialog())
        await assert_equals_full_repaint(pilot, sent)
        app.field.stir(4, 2)
        await assert_equals_full_repaint(pilot, sent)
        await pilot.resize_terminal(61, 15)
        await assert_equals_full_repaint(pilot, sent)
        await app.pop_screen()
        await assert_equals_full_repaint(pilot, sent)


async def test_a_refresh_that_changes_nothing_sends_nothing_and_ctrl_l_sends_all():
    app, sent = StandIn(), []
    async with app.run_test(size=SIZE) as pilot:
        await pilot.pause()
        listen(app, sent)
        app.field.refresh()
        app.refresh(layout=True)
        await pilot.pause()
        assert len(sent) == 1
        sent.clear()
        await pilot.press("ctrl+l")
        await assert_equals_full_repaint(pilot, sent)


async def test_the_grid_is_current_and_reading_it_loses_no_update():
    app, sent = StandIn(), []
    async with app.run_test(size=SIZE) as pilot:
        await pilot.pause()
        listen(app, sent)
        app.status.update("brand new", layout=False)
        assert grid_text(app.screen_grid()).startswith("brand new")
        await assert_equals_full_repaint(pilot, sent)

        await app.push_screen(Dialog())
        await pilot.pause()
        app.status.update("under the dialog", layout=False)
        text = grid_text(app.screen_grid())
        assert isinstance(app.screen, ModalScreen)
        assert text.startswith("under the dialog")
        assert "A dialog 漢字" in text


async def test_the_grid_keeps_its_colours_and_glyphs_on_any_terminal(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    app = StandIn(ascii_only=True)
    async with app.run_test(size=SIZE):
        corner = app.screen_grid()[1][0]
    assert (app.colours, corner.text, corner.foreground) == ("none", "┏", (255, 215, 0))


async def test_escape_sequences_in_a_widget_are_not_sent():
    app, sent = StandIn(), []
    async with app.run_test(size=SIZE) as pilot:
        listen(app, sent)
        app.status.update("\x1b]0;title\x07\x1b[?1049l\x9b5m end")
        app.field.border_title = "\x1bc"
        await assert_equals_full_repaint(pilot, sent)
    text = "".join(sent)
    assert "end" in emulate(text, SIZE).display[0]
    assert not any(part in text for part in ("\x1b]", "\x07", "\x1b[?", "\x9b", "\x1bc"))
