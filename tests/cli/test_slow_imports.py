import subprocess
import sys

SCRIPT = """
import sys
from mmos_tui.cli.slow_imports import postpone_slow_imports

postpone_slow_imports()
import tcod.path
print("tcod.event_constants" in sys.modules)
import tcod.event
from tcod.context import Context
print(tcod.event.KeySym.UP.name, Context.__name__)
"""


def test_tcods_windows_are_imported_only_when_somebody_uses_them():
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)
    assert printed.split() == ["False", "UP", "Context"]
