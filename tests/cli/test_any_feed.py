"""No feed may crash a command that reads its recording. MMOS_HUNT=100 tries many more feeds."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given

from tests.support.feeds import feed_recording
from tests.support.generated_feeds import changing_feeds, spoiled_duels, trying
from tests.support.headless import mmos

FEEDS = spoiled_duels | changing_feeds()
CONDITIONS = ["damage > 1 or me.hp < other.max_hp", "trace[0].score * 2 > me.distance", "death"]


def printed(*words):
    """1 is a negative answer, such as a finding."""
    result = mmos(*words)
    assert result.exit_code in (0, 1), result.stderr
    return result.stdout


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


@trying(8, is_slow=True)
@given(FEEDS, FEEDS)
def test_every_report_can_be_made(feed, more):
    with TemporaryDirectory() as folder:
        path = feed_recording(Path(folder, "feed.mmos"), feed)
        # It begins alike, so that the two part somewhere in the middle.
        other = feed_recording(Path(folder, "other.mmos"), feed[: len(feed) // 2] + more[3:])
        documents = [printed("state", path), printed("state", path, "--at", "0t")]
        for words in (["stats"], ["stats", "--select", "1"], ["check"], ["diff", other]):
            printed(*words, path)
            documents.append(printed(*words, path, "--json"))
        for condition in ["True", *CONDITIONS]:
            documents += printed("events", path, "--where", condition).split("\n")[:-1]
        for document in documents:
            json.loads(document, parse_constant=refuse)


@trying(1, is_slow=True)
@given(FEEDS)
def test_it_can_be_exported(feed):
    with TemporaryDirectory() as folder:
        path = feed_recording(Path(folder, "feed.mmos"), feed)
        printed("export", path, Path(folder, "last.svg"))
        printed("export", path, Path(folder, "start.cast"), "--to", "4t", "--director")


def test_a_level_below_zero_gets_no_bar(tmp_path):
    levels = [{"tick": 0, "id": "imp", "level": -(2**63)}, {"tick": 1, "id": "imp", "level": 0}]
    assert (
        "█"
        not in printed("stats", feed_recording(tmp_path / "feed.mmos", levels)).split("Levels")[1]
    )
