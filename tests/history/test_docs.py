import re
from pathlib import Path

import msgspec

from mmos_tui.history.format.records import FORMAT_VERSION

PAGE = (Path(__file__).parents[2] / "docs" / "format.md").read_text()


def test_the_page_is_of_this_version():
    assert f"describes version {FORMAT_VERSION} " in PAGE


def test_the_pages_reader_works(rig):
    data = rig.run(45, flush_every=7).flush().path.read_bytes()
    defined = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], defined)
    expected = msgspec.json.decode(msgspec.json.encode(rig.events[1]))
    assert list(defined["events"](data)) == [(1, event) for event in expected]
