"""What each of the keys in `keymap` does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.actions import parse
from textual.binding import Binding, BindingType

from mmos_tui.debug import run_until
from mmos_tui.debug.commands.line import Command, Report
from mmos_tui.debug.source import Capability
from mmos_tui.debug.why import Answer
from mmos_tui.model.errors import InputError
from mmos_tui.model.words import duration
from mmos_tui.ui.bars.footer import Hint
from mmos_tui.ui.bars.prompt import Prompt
from mmos_tui.ui.keymap import FOOTER_WORDS, KEYS
from mmos_tui.ui.keys import key_name, own_keys
from mmos_tui.ui.panel import Framed
from mmos_tui.ui.scene import Scene, Zoom
from mmos_tui.ui.sheets.base import ReportSheet, Sheet
from mmos_tui.ui.sheets.breakpoints import BreakpointsSheet
from mmos_tui.ui.sheets.help import HelpSheet
from mmos_tui.ui.sheets.legend import LegendSheet
from mmos_tui.ui.sheets.overlays import OverlaysSheet
from mmos_tui.ui.sheets.timelines import TimelinesSheet
from mmos_tui.ui.sheets.why_not import WhyNotSheet
from mmos_tui.ui.sheets.world import WorldSheet
from mmos_tui.ui.workbench import Workbench

SHEETS: dict[str, Callable[[Scene], Sheet]] = {
    "timelines": TimelinesSheet,
    "overlays": OverlaysSheet,
    "legend": LegendSheet,
    "world": WorldSheet,
    "breakpoints": BreakpointsSheet,
}
_NEEDS_A_MAP = (
    "follow",
    "zoom('world')",
    "zoom('close')",
    "open('overlays')",
    "open('legend')",
    "command('overlay')",
)
_KEY_OF = {binding.action: key_name(binding) for group in KEYS.values() for binding in group}
_FIRST_KEY = {parse(b.action)[1:]: b.key.split(",")[0] for group in KEYS.values() for b in group}


def key_for(action: str) -> str:
    """The key that runs an action, as the screen writes it."""
    return _KEY_OF[action]


class Controls(Workbench, inherit_bindings=False):
    """The workbench with its keys. Each `action_` method is what one binding in `KEYS` does."""

    BINDINGS: ClassVar[list[BindingType]] = [binding for keys in KEYS.values() for binding in keys]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        scene.run_command = self.action_command

    def offered_keys(self) -> dict[str, list[Binding]]:
        """`KEYS` without those that cannot work for this game. Help and the palette list these."""
        times = self.head.game.times
        skip = duration(times, times.ticks(10), is_round=True)
        return {
            title: [
                replace(binding, description=binding.description.replace("10 s", skip))
                for binding in group
                if self._works(binding.action)
            ]
            for title, group in KEYS.items()
        }

    def offered_commands(self) -> list[Command]:
        """Likewise the commands."""
        available = self.scene.commands.available.values()
        return [c for c in available if self._works(f"command({c.name!r})")]

    def hints(self) -> tuple[list[Hint], list[Hint]]:
        def hint(word: str, *actions: str) -> Hint:
            return Hint({key_for(action): action for action in actions}, word, self)

        current, is_on_map = self.current, self.current is self.map
        own = {binding.action: binding for binding in own_keys(current)}
        local = [own[action] for action in current.hinted_actions]
        local = [] if is_on_map and not self.scene.cursor else local
        hints = [
            Hint({key_name(b): b.action}, b.description.split(",")[0].lower(), current)
            for b in local
        ]
        hints.append(hint("pause" if self.session.clock.running else "run", "toggle_clock"))
        hints += [
            hint(word, *keys)
            for keys, word in FOOTER_WORDS.items()
            if self._works(keys[0]) and self.check_action(*parse(keys[0])[1:])
        ]
        closes = self.sheet or self.dock or self.is_inspecting
        lasting = [hint(word, word) for word in ("inspect", "code") if self.check_action(word, ())]
        return hints, [*lasting, hint("help", "help"), hint("close" if closes else "quit", "leave")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A key of the focused panel wins over the same key here."""
        taken = {key for binding in own_keys(self.current) for key in binding.key.split(",")}
        return _FIRST_KEY.get((action, tuple(parameters))) not in taken

    def _works(self, action: str) -> bool:
        return self.has_map or action not in _NEEDS_A_MAP

    def _require(self, action: str) -> None:
        if not self._works(action):
            raise InputError("This game sends no positions, so there is no map.")

    @property
    def is_taking_text(self) -> bool:
        return self.footer.prompt is not None or self.current.is_taking_text

    def take_text(self, key: str, character: str | None) -> bool:
        """Give a key to whatever is being typed into. Returns whether it was taken."""
        prompt = self.footer.prompt
        if prompt is None:
            return self.current.type(key, character)
        if key in ("ctrl+z", "ctrl+l"):
            return False
        if key in ("enter", "escape", "ctrl+c") or (key == "backspace" and not prompt.editor.text):
            self.footer.prompt = None
            if key == "enter":
                self.action_command(prompt.editor.text)
        else:
            prompt.press(key, character)
        return True

    def action_command(self, line: str) -> None:
        selected = self.head.selected
        reply = self.scene.commands.run(line)
        if self.head.selected != selected:
            self.scene.select(self.head.selected)
        if isinstance(reply, Report):
            self.open_sheet(ReportSheet(self.scene, reply))
        elif isinstance(reply, Answer):
            self.session.pause()
            self.open_sheet(WhyNotSheet(self.scene, reply))
        elif reply:
            self.session.say(str(reply))

    def action_prompt(self, text: str = "") -> None:
        self.footer.prompt = Prompt(self.scene.commands, text)

    def action_toggle_clock(self) -> None:
        session = self.session
        if session.clock.running or session.task:
            session.pause()
            return
        session.run()
        if session.clock.running and session.source.is_self_paced and not self.head.is_at_newest:
            session.say("Playing on from here. Press G to catch up.")

    def action_step(self, ticks: int) -> None:
        self.session.step(ticks)

    def action_decision(self, backwards: bool) -> None:
        run_until.to_decision(self.session, backwards)

    def action_search(self, backwards: bool) -> None:
        if isinstance(self.sheet, BreakpointsSheet) and self.session.breakpoints.enabled:
            self.close_sheet()
        run_until.to_breakpoint(self.session, backwards)

    def action_speed(self, faster: bool) -> None:
        self.session.clock.change_speed(faster)

    def action_skip(self, seconds: int) -> None:
        self.session.seek(self.head.tick + self.head.game.times.ticks(seconds))

    def action_oldest(self) -> None:
        self.session.seek(self.head.timeline.oldest)

    def action_newest(self) -> None:
        self.session.seek(self.head.timeline.newest)

    def action_undo(self) -> None:
        self.session.undo_jump()

    def action_adventurer(self, step: int) -> None:
        self.head.select_next_adventurer(step)
        self.scene.select(self.head.selected)

    def action_opponent(self) -> None:
        if (opponent := self.head.opponent_view) is None:
            raise InputError("The selected actor has no opponent just now.")
        self.scene.select(opponent.id)

    def action_find(self) -> None:
        self.show_lanes(to_find=True)

    def action_lanes(self) -> None:
        if self.dock is self.lanes:
            self.set_dock(None)
        else:
            self.show_lanes()

    def action_director(self) -> None:
        director = self.session.director
        if director.is_on:
            director.turn_off()
        else:
            director.turn_on()
            self.scene.follow()

    def action_follow(self) -> None:
        self._require("follow")
        scene = self.scene
        scene.is_following, scene.cursor = scene.cursor is not None or not scene.is_following, None

    def action_zoom(self, zoom: Zoom) -> None:
        self._require(f"zoom({zoom!r})")
        scene, is_on_a_fight = self.scene, self.map.camera.is_on_a_fight
        if zoom == "close" and scene.zoom == "closest":
            scene.zoom, scene.zoomed_for = "normal", None  # back to the fight camera
        elif is_on_a_fight:
            scene.set_zoom("closest" if zoom == "close" else zoom)
        else:
            scene.set_zoom("normal" if scene.zoom == zoom else zoom)

    def action_open(self, name: str) -> None:
        self._require(f"open({name!r})")
        if type(self.sheet) is SHEETS[name]:
            self.close_sheet()
        else:
            self.open_sheet(SHEETS[name](self.scene))

    def action_help(self) -> None:
        if isinstance(self.sheet, HelpSheet):
            self.close_sheet()
            return
        panels: dict[str, Framed] = {"On the map": self.map} if self.has_map else {}
        panels |= {"In the log": self.log_panel, "In the lanes": self.lanes}
        panels |= {"In the inspector": self.inspector, "On the time bar": self.time_bar}
        if self.session.source.can(Capability.RERUN):
            panels["In the Code view"] = self.code
        app_keys = [
            active.binding for active in self.active_bindings.values() if active.node is self.app
        ]
        groups = self.offered_keys()
        groups["The app"] += app_keys
        groups |= {title: own_keys(panel) for title, panel in panels.items()}
        self.open_sheet(HelpSheet(self.scene, groups, self.offered_commands(), self.panel))

    def action_inspect(self) -> None:
        self.close_sheet()
        if self.panel is self.log_panel:
            self.log_panel.visit_decision()
        elif self.is_inspecting:
            self.inspect(False)
            return
        self.session.pause()
        self.inspect(True)

    def action_code(self) -> None:
        asked = self.sheet.branch if isinstance(self.sheet, WhyNotSheet) else ""
        self.close_sheet()
        if self.dock is self.code and not asked:
            self.set_dock(None)
        elif not self.session.source.can(Capability.RERUN):
            self.action_inspect()  # a feed has no code to show
        else:
            if self.panel is self.log_panel:
                self.log_panel.visit_decision()
            self.show_code(asked or (self.inspector.branch if self.is_inspecting else ""))

    def action_everybody(self) -> None:
        self.log_panel.shows_everybody = not self.log_panel.shows_everybody

    def action_verbose(self) -> None:
        self.log_panel.is_verbose = not self.log_panel.is_verbose

    def action_filter_log(self) -> None:
        self.action_prompt(f"filter {self.scene.log_filter.text if self.scene.log_filter else ''}")

    def action_turn(self, step: int) -> None:
        self.close_sheet()
        self.turn(step)

    def action_maximise(self) -> None:
        self.is_maximised = not self.is_maximised
        self.arrange_panels()

    def action_escape(self) -> None:
        if self.sheet and (self.sheet.escape() or self.close_sheet()):
            return
        if self.session.cancel() or self.panel.escape() or self._close():
            return
        if self.is_maximised:
            self.action_maximise()
        elif not self.map.escape():
            self.scene.log_filter = None

    def action_leave(self) -> None:
        if not self._close():
            self.app.exit()

    def action_interrupt(self) -> None:
        if not self.session.cancel():
            self.action_leave()

    def _close(self) -> bool:
        if self.close_sheet():
            return True
        if self.dock:
            self.set_dock(None)
            return True
        was_inspecting = self.is_inspecting
        if was_inspecting:
            self.inspect(False)
        return was_inspecting
