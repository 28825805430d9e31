"""A terminal debugger for autonomous MMO adventurers. `__all__` is its whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mmos_tui.api.recording import Recording, open_recording
    from mmos_tui.api.simulation import Simulation
    from mmos_tui.api.sweeps import sweep
    from mmos_tui.api.values import Record
    from mmos_tui.model.errors import InputError
    from mmos_tui.model.version import __version__ as __version__
    from mmos_tui.sim.brain import Brain
    from mmos_tui.sim.errands import Errand
    from mmos_tui.sim.intents import Intent, attack, idle, move_to
    from mmos_tui.sim.kite import KiteBudget
    from mmos_tui.sim.turn import Turn
    from mmos_tui.sim.views import Me, Seen
    from mmos_tui.world.land import Place
    from mmos_tui.world.load import load_world
    from mmos_tui.world.world import World

__all__ = [
    "Brain",
    "Errand",
    "InputError",
    "Intent",
    "KiteBudget",
    "Me",
    "Place",
    "Record",
    "Recording",
    "Seen",
    "Simulation",
    "Turn",
    "World",
    "attack",
    "idle",
    "load_world",
    "move_to",
    "open_recording",
    "sweep",
]

# Each name is imported on first use, since every command and every module pays for this file.
_HOMES = {
    "api.recording": ("Recording", "open_recording"),
    "api.simulation": ("Simulation",),
    "api.sweeps": ("sweep",),
    "api.values": ("Record",),
    "model.errors": ("InputError",),
    "model.version": ("__version__",),
    "sim.brain": ("Brain",),
    "sim.errands": ("Errand",),
    "sim.intents": ("Intent", "attack", "idle", "move_to"),
    "sim.kite": ("KiteBudget",),
    "sim.turn": ("Turn",),
    "sim.views": ("Me", "Seen"),
    "world.land": ("Place",),
    "world.load": ("load_world",),
    "world.world": ("World",),
}

if not TYPE_CHECKING:  # so that a type checker still catches a misspelt name

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
