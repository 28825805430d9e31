"""A real sshd on loopback, with throwaway keys. Tests use the `sshd` fixture."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

NEEDS_OPENSSH = "needs OpenSSH's server and client (openssh-server, openssh-client)"


@dataclass
class Sshd:
    folder: Path
    port: int

    def command(self, remote_command, env=None):
        """The client's command line. As with any SSH, TERM is passed on and COLORTERM is not."""
        variables = {"LANG": "C.UTF-8", **(env or {})}
        remote = ["env", *(f"{name}={value}" for name, value in variables.items())]
        options = {
            "BatchMode": "yes",
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "IdentityFile": self.folder / "user",
            "UserKnownHostsFile": self.folder / "known_hosts",
            "LogLevel": "ERROR",
        }
        return [
            *("ssh", "-tt", "-F", "none", "-p", str(self.port)),
            *(f"-o{name}={value}" for name, value in options.items()),
            f"{getpass.getuser()}@127.0.0.1",
            "exec " + shlex.join([*remote, *map(str, remote_command)]),
        ]


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _configure(folder, port):
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / name], check=True)
    (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\n"
        f"HostKey {folder}/host\n"
        f"AuthorizedKeysFile {folder}/user.pub\n"
        f"SetEnv HOME={folder}\n"  # keeps the user's own shell files and saved runs out of it
        "AuthenticationMethods publickey\n"
        "KexAlgorithms curve25519-sha256\n"
        "PidFile none\n"
        "StrictModes no\n"
        "UsePAM no\n"
    )


def find_sshd():
    """The server's path, or None if any part of OpenSSH is missing."""
    if shutil.which("ssh") and shutil.which("ssh-keygen"):
        return shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    return None


@contextmanager
def running_sshd(folder):
    if os.geteuid() == 0:
        # Run by root, sshd needs this empty folder, which its service would otherwise make.
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
    port = _free_port()
    _configure(folder, port)
    command = [find_sshd(), "-D", "-e", "-f", folder / "sshd_config"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            log = []
            while "Server listening" not in (line := server.stderr.readline()):
                assert line, f"sshd did not start: {log}"
                log.append(line)
            yield Sshd(folder, port)
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def sshd(tmp_path_factory):
    if not find_sshd():
        pytest.skip(NEEDS_OPENSSH)
    with running_sshd(tmp_path_factory.mktemp("sshd")) as server:
        yield server
