"""Makes every picture in this folder again, each from the script of the same name.

Give names, such as `tour small`, to make only those.
"""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
MOVING = {"tour"}


def picture_of(script: Path) -> Path:
    return script.with_suffix(".gif" if script.stem in MOVING else ".png")


def main(names: list[str]) -> int:
    scripts = [FOLDER / f"{name}.demo" for name in names] or sorted(FOLDER.glob("*.demo"))
    command = [sys.executable, "-m", "mmos_tui", "demo", "--force"]
    statuses = [subprocess.call([*command, script, picture_of(script)]) for script in scripts]
    return int(any(statuses))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
