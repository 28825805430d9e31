import pytest

from mmos_tui.history import recorder
from tests.history.rig import Rig


@pytest.fixture(autouse=True)
def short_blocks(monkeypatch):
    monkeypatch.setattr(recorder, "KEYFRAME_TICKS", 20)


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path / "run.mmos")
