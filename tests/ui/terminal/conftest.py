from tests.support.ssh import sshd
from tests.support.tmux import tmux

__all__ = ["sshd", "tmux"]
