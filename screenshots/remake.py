"""Makes every picture in this folder again, each from the script of the same name.

Give names, such as `tour small`, to make only those.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
MMOS = [sys.executable, "-m", "mmos_tui"]
MOVING = {"tour"}


def record_babyai(recording: Path) -> None:
    """The game waits for a line before each step, so it is given plenty."""
    adapter = FOLDER.parent / "docs" / "examples" / "feeds" / "babyai.py"
    lines = subprocess.check_output([sys.executable, adapter], input=b"step\n" * 10_000)
    subprocess.run([*MMOS, "import", "-", recording], input=lines, check=True)


def remake(script: Path) -> int:
    picture = script.with_suffix(".gif" if script.stem in MOVING else ".png")
    with tempfile.TemporaryDirectory() as scratch:
        if script.stem == "feed":
            script = Path(shutil.copy(script, scratch))
            record_babyai(script.with_name("babyai.mmos"))
        return subprocess.call([*MMOS, "demo", "--force", script, picture])


def main(names: list[str]) -> int:
    scripts = [FOLDER / f"{name}.demo" for name in names] or sorted(FOLDER.glob("*.demo"))
    statuses = [remake(script) for script in scripts]
    return 1 if any(statuses) else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
