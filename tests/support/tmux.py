"""A tmux server on a private socket. Tests use the `tmux` fixture."""

import shlex
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.pty import Terminal, terminal_environment


class Tmux:
    def __init__(self, folder):
        settings = folder / "tmux.conf"
        settings.write_text("set -g default-terminal tmux-256color\n")
        self._command = ["tmux", "-u", "-S", str(folder / "socket"), "-f", str(settings)]
        self.settings = settings

    def command(self, command):
        """The command line that starts a session, and runs the command in it."""
        return [*self._command, "new-session", shlex.join(map(str, command))]

    def start(self, command, size=(80, 24), env=None):
        """Start a session that runs the command, and return a terminal attached to it."""
        return Terminal(self.command(command), size, env)

    def attach(self, size=(80, 24)):
        return Terminal([*self._command, "attach-session"], size)

    def run(self, *arguments, check=True):
        command, env = [*self._command, *arguments], terminal_environment()
        return subprocess.run(command, env=env, capture_output=True, text=True, check=check).stdout


@contextmanager
def private_tmux():
    # Not tmp_path, which can be too long for a socket's name.
    with tempfile.TemporaryDirectory() as folder:
        server = Tmux(Path(folder))
        try:
            yield server
        finally:
            server.run("kill-server", check=False)


@pytest.fixture
def tmux():
    if not shutil.which("tmux"):
        pytest.skip("needs tmux")
    with private_tmux() as server:
        yield server
