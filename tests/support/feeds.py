"""Sample feeds, and ways to turn them into recordings and sessions."""

import json
import math
import time
from contextlib import closing, contextmanager

import psutil

from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.sources.feed.control import feed_session
from mmos_tui.sources.feed.intake import Intake
from mmos_tui.sources.feed.options import FeedOptions
from mmos_tui.sources.feed.reader import FeedReader
from mmos_tui.sources.feed.started_game import StartedGame

SMALLEST = [{"tick": 7, "id": "orc", "x": 1, "y": 2, "hp": 4, "state": "flee"}]


def as_bytes(lines):
    """Each line is a dict, or else text or bytes to send as they are."""
    texts = (json.dumps(line) if isinstance(line, dict) else line for line in lines)
    return b"".join((text.encode() if isinstance(text, str) else text) + b"\n" for text in texts)


def read_feed(lines, path=None, **flags):
    """Read a whole feed, into memory or a file, and return the reader."""

    def open_recorder(name):
        store = SegmentStore(Segment.create(path) if path else None)
        return Recorder(Journal.begin_feed(name or "feed"), store)

    reader = FeedReader(open_recorder, FeedOptions(**flags))
    reader.read(lines if isinstance(lines, bytes) else as_bytes(lines))
    reader.end_of_file()
    reader.finish()
    if reader.recorder:
        reader.recorder.flush()
        reader.recorder.close()
    return reader


def feed_journal(lines, **flags):
    return read_feed(lines, **flags).recorder.journal


def feed_recording(path, lines):
    """Write a recording that `replay_session` or any command can open, and return its path."""
    read_feed(lines, path)
    return path


def skirmish():
    """A hero walks to an orc, fights and kills it. It has a map, goals, a gauge and log lines."""
    kinds = {"hero": {"glyph": "@", "color": "gold"}, "orc": {"glyph": "o", "color": "#50c050"}}
    yield {"type": "hello", "name": "Skirmish", "tick_seconds": 0.1, "kinds": kinds}
    rows = ["#" * 24, *["#" + "." * 14 + "TT..~~~~#"] * 3, *["#" + "." * 22 + "#"] * 5, "#" * 24]
    legend = {".": "grass", "T": "forest", "~": "water", "#": {"glyph": "#", "color": "gray"}}
    yield {"type": "map", "rows": rows, "legend": legend}
    yield {"tick": 0, "id": "hero", "kind": "hero", "hp": 30, "max_hp": 30, "weapon": "axe"}
    yield {"id": 7, "name": "Grub", "kind": "orc", "x": 13, "y": 5, "hp": 20, "max_hp": 20}
    yield {"id": 7, "state": "idle"}
    yield "level loaded"
    for tick in range(60):
        x, is_fighting = min(12, 2 + tick // 2), 20 <= tick < 45
        goals = [{"kind": "walk", "label": "to Grub", "elapsed": tick / 10, "timeout": 5}, "attack"]
        yield {
            "tick": tick,
            "id": "hero",
            "x": x,
            "y": 5,
            "state": "approach" if tick < 20 else "fight" if is_fighting else "rest",
            "target": 7 if tick < 45 else None,
            "path": [[12, 5]] if tick < 20 else None,
            "goals": goals if tick < 20 else goals[1:] if is_fighting else [],
            "gauges": {"stamina": {"value": abs(45 - tick) / 5, "max": 9, "phase": "draining"}},
        }
        if is_fighting and tick % 5 == 4:
            yield {"type": "event", "kind": "hit", "id": "hero", "target": 7, "damage": 4}
            yield {"id": 7, "hp": 20 - 4 * (tick - 19) // 5, "state": "fight", "target": "hero"}
        if tick == 44:
            yield {"type": "event", "kind": "death", "id": 7, "killer": "hero"}
            yield {"type": "event", "kind": "loot", "id": "hero", "gold": 3, "items": ["tooth"]}
            yield {"id": 7, "gone": True}


def behaviour_tree():
    """One robot with no position, which decides on every tick. Times are in ticks."""
    for tick in range(30):
        is_low = 12 <= tick < 20
        passed, reached = ("running", "running") if is_low else ("failure", None)
        trace = [
            {"branch": "robot", "depth": 0, "status": "running"},
            {"branch": "recharge", "depth": 1, "status": passed},
            {"branch": "battery low?", "depth": 2, "status": "success" if is_low else "failure"},
            {"branch": "charge", "depth": 2, "status": reached},
            {"branch": "sweep", "depth": 1, "status": None if is_low else "running"},
        ]
        intent = "charge" if is_low else "sweep"
        yield {"tick": tick, "id": "robot", "battery": 100 - 3 * tick, "max_battery": 100}
        yield {"type": "decision", "id": "robot", "intent": intent, "trace": trace}


def utility():
    """Two episodes of three villagers who score their needs. It skips ticks, and has no map."""
    yield {"type": "hello", "name": "Village", "y_up": True}
    for episode in range(2):
        for tick in range(0, 200, 5):
            for number, key in enumerate(["ann", "bo", "cy"]):
                turn = tick / 40 + 2 * number + episode
                scores = {"eat": abs(math.sin(turn)), "work": 0.6, "sleep": abs(math.cos(turn)) / 2}
                trace = [{"branch": name, "score": round(s, 3)} for name, s in scores.items()]
                x, y = 1500 * math.cos(turn) - 400.5, 900 * math.sin(turn)
                yield {"tick": tick, "id": key, "x": round(x, 2), "y": round(y, 2)}
                intent = max(scores, key=scores.get)
                yield {"type": "decision", "id": key, "intent": intent, "trace": trace}


def wait_until(condition, work):
    """Keep calling `work`, which must wait a little itself, until another process has got there."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        work()


def wait_for_end_of(process):
    def has_ended():
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(has_ended, lambda: psutil.wait_procs([process], timeout=0.02))


def take_until(intake, condition):
    wait_until(condition, lambda: intake.take(0, patience=0.02))


@contextmanager
def started(*command):
    """A paused session on a game that has been started, and has sent its first tick."""
    intake = Intake(StartedGame([str(word) for word in command]), in_memory)
    with closing(intake.input):
        take_until(intake, lambda: intake.reader.tick_count or intake.is_over)
        assert intake.reader.tick_count, intake.reader.last_output
        session = feed_session(intake)
        try:
            yield session
        finally:
            session.source.close()
            session.source.intake.input.close()


def advance_until(session, condition):
    def work():
        session.source.intake.take(0, patience=0.002)
        session.advance(0.05, 0.05)

    wait_until(condition, work)


def step(session):
    """Press the key for one tick forwards, and wait for the game to answer."""
    session.step(1)
    advance_until(session, lambda: session.task is None)


def in_memory():
    return SegmentStore(), None
