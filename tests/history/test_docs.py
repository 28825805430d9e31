import re
from pathlib import Path
from typing import get_args

import msgspec

from mmos_tui.history.format.records import FORMAT_VERSION
from mmos_tui.model.entities import Drives, Entity, Goal, Kite, Skill
from mmos_tui.model.motion import Ramp, Walk

PAGE = (Path(__file__).parents[2] / "docs" / "format.md").read_text()


def test_the_page_is_of_this_version():
    assert f"describes version {FORMAT_VERSION} " in PAGE


def test_the_page_lists_each_stored_field_in_its_place():
    for kind in (*get_args(Entity), Goal, Drives, Skill, Kite, Walk, Ramp):
        tag, fields = kind.__struct_config__.tag, "` `".join(kind.__struct_fields__)
        assert f"|{'' if tag is None else f' {tag}'} | {kind.__name__} | `{fields}` |" in PAGE


def test_the_pages_reader_works(rig):
    data = rig.run(45, flush_every=7).flush().path.read_bytes()
    defined = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], defined)
    expected = msgspec.json.decode(msgspec.json.encode(rig.events[1]))
    assert list(defined["events"](data)) == [(1, event) for event in expected]
