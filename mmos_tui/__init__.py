"""A terminal debugger for game agents. `__all__` is its whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mmos_tui.api.recording import Recording, open_recording
    from mmos_tui.api.simulation import Simulation
    from mmos_tui.api.sweeps import sweep
    from mmos_tui.api.values import Record
    from mmos_tui.model.entities import Effect
    from mmos_tui.model.errors import InputError
    from mmos_tui.model.version import __version__ as __version__
    from mmos_tui.sim.brain.actions import act, damage, gold, heal
    from mmos_tui.sim.brain.brain import Brain
    from mmos_tui.sim.brain.errands import Errand
    from mmos_tui.sim.brain.intents import Intent, attack, idle, move_to
    from mmos_tui.sim.brain.turn import Turn
    from mmos_tui.sim.brain.views import Me, Seen
    from mmos_tui.sim.mobs.brain import MobBrain
    from mmos_tui.sim.mobs.kite_budget import KiteBudget
    from mmos_tui.sim.mobs.plan import MobPlan
    from mmos_tui.sim.mobs.turn import AggroTurn, MobTurn
    from mmos_tui.sim.mobs.views import Budget, MobMe
    from mmos_tui.world.file.load import load_world
    from mmos_tui.world.map.land import Place
    from mmos_tui.world.world import World

__all__ = [
    "AggroTurn",
    "Brain",
    "Budget",
    "Effect",
    "Errand",
    "InputError",
    "Intent",
    "KiteBudget",
    "Me",
    "MobBrain",
    "MobMe",
    "MobPlan",
    "MobTurn",
    "Place",
    "Record",
    "Recording",
    "Seen",
    "Simulation",
    "Turn",
    "World",
    "act",
    "attack",
    "damage",
    "gold",
    "heal",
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
    "model.entities": ("Effect",),
    "model.errors": ("InputError",),
    "model.version": ("__version__",),
    "sim.brain.actions": ("act", "damage", "gold", "heal"),
    "sim.brain.brain": ("Brain",),
    "sim.brain.errands": ("Errand",),
    "sim.brain.intents": ("Intent", "attack", "idle", "move_to"),
    "sim.brain.turn": ("Turn",),
    "sim.brain.views": ("Me", "Seen"),
    "sim.mobs.brain": ("MobBrain",),
    "sim.mobs.kite_budget": ("KiteBudget",),
    "sim.mobs.plan": ("MobPlan",),
    "sim.mobs.turn": ("AggroTurn", "MobTurn"),
    "sim.mobs.views": ("Budget", "MobMe"),
    "world.file.load": ("load_world",),
    "world.map.land": ("Place",),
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
