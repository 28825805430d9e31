"""A file that is replaced keeps its permissions."""

import os
from pathlib import Path

import pytest

from tests.support.debugger import Debugger
from tests.support.feeds import SMALLEST, as_bytes
from tests.support.headless import mmos


@pytest.mark.parametrize("mode", [0o600, 0o664], ids=oct)
@pytest.mark.parametrize(
    "command",
    [
        "run duel --for 1s --record out.mmos",
        "run duel --for 1s --events out.jsonl",
        "import game.log out.mmos",
        "export given.mmos out.svg",
        "table given.mmos out.parquet",
        "world new out.toml",
        ":save out.mmos",
        ":write out.toml",
    ],
)
def test_force_keeps_the_mode_and_the_link_of_the_file(command, mode, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.log").write_bytes(as_bytes(SMALLEST))
    mmos("import", "game.log", "given.mmos")
    link = Path(command.split()[-1])
    real = link.with_stem("real")
    real.write_text("old")
    real.chmod(mode)
    os.utime(real, (0, 0))
    link.symlink_to(real)
    if command.startswith(":"):
        Debugger.on()(f"{command[1:]} --force")
    else:
        assert mmos(*command.split(), "--force").exit_code == 0
    assert real.read_bytes() != b"old" and real.stat().st_mtime > 0
    assert (real.stat().st_mode & 0o777, link.is_symlink()) == (mode, True)
