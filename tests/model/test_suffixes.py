from pathlib import Path

import pytest

from mmos_tui.model.errors import InputError
from mmos_tui.model.suffixes import check_suffix


@pytest.mark.parametrize("name", ["run.mmos", "RUN.MMOS", "run", "run.bak", "seed.12", "a.gif.1"])
def test_a_name_that_promises_no_other_format_is_accepted(name):
    assert check_suffix(Path(name), ".mmos") is None


def test_json_lines_may_be_called_json_but_a_recording_may_not():
    check_suffix(Path("events.json"), ".jsonl")
    with pytest.raises(InputError, match=r"would hold a recording, so name it run\.mmos"):
        check_suffix(Path("run.json"), ".mmos")


def test_the_message_says_how_to_get_what_the_name_asked_for():
    with pytest.raises(InputError, match=r"A \.gif file is a GIF\. To make one, use :record"):
        check_suffix(Path("clip.GIF"), ".toml")
