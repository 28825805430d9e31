"""Runs smoke.py with the lowest version of each library that pyproject.toml allows.

The libraries go into a temporary environment, so the one for development is left alone.
"""

import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DEVELOPMENT_EXTRAS = "dev", "bench"


def lowest_versions() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = list(project["dependencies"])
    for extra, more in project["optional-dependencies"].items():
        if extra not in DEVELOPMENT_EXTRAS:
            requirements += [one for one in more if not one.startswith(project["name"])]
    pins = []
    for requirement in requirements:
        if not (bound := re.match(r"([\w.-]+)>=([\w.]+)", requirement)):
            sys.exit(f"pyproject.toml gives no lower bound for {requirement}.")
        pins.append(f"{bound[1]}=={bound[2]}")
    return pins


def main() -> None:
    pins = lowest_versions()
    print("Lowest versions:", *pins, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        venv.create(Path(folder, "venv"), with_pip=True)
        python = Path(folder, "venv", "bin", "python")
        install = ["pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
        subprocess.run([python, "-m", *install, f"{ROOT}[all]", *pins], check=True)
        subprocess.run([python, ROOT / ".ci" / "smoke.py"], cwd=folder, check=True)


if __name__ == "__main__":
    main()
