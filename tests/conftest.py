import pytest
from hypothesis import HealthCheck, settings

from tests.support.ssh import sshd
from tests.support.tmux import tmux

__all__ = ["sshd", "tmux"]

# Hypothesis would fail an example for being slow, as any can be on a busy machine.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")


@pytest.fixture(autouse=True)
def _own_state_folder(tmp_path_factory, monkeypatch):
    """No test may add to the developer's saved runs, or push one of them out."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
