"""A live session with no screen, in a process of its own so that its memory can be measured."""

import multiprocessing
from contextlib import contextmanager
from math import inf
from time import process_time
from typing import NamedTuple

import psutil

from mmos_tui.history.format.segment import Segment
from mmos_tui.history.saved_runs import RunFolder
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sources.live.brains import load_brain
from mmos_tui.sources.opening import live_session
from mmos_tui.world.file.load import load_world

_SLICE_SECONDS = 0.002


class Stint(NamedTuple):
    cpu_seconds: float
    resident_bytes: int
    bytes_before_the_world: int
    actors: int
    events: int


@contextmanager
def crowd(rules=None, record=None, brain=None):
    """Yields a function that simulates so many more seconds of `crowd`, and returns a `Stint`."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, rules or {}, record, brain))
    process.start()
    theirs.close()

    def simulate(seconds):
        ours.send(seconds)
        return ours.recv()

    try:
        yield simulate
    finally:
        process.terminate()
        process.join()


def _serve(pipe, rules, record, brain_file):
    """Runs as the app does at max speed, with the journal going to disk."""
    process = psutil.Process()
    empty = process.memory_info().rss
    world = load_world("crowd", rules)
    brain, file = brain_file and load_brain(brain_file), record and Segment.create(record)
    session = live_session(world, None, brain, RunFolder.create(), file)
    frame = session.head.frame
    actors = len(list(frame.adventurers())) + len(list(frame.mobs()))
    session.clock.set(running=True, speed=inf)
    while seconds := pipe.recv():
        first = session.head.tick + 1
        spent, size = run_for(session, seconds), process.memory_info().rss
        events = sum(len(page.events) for page in session.head.timeline.pages(first, traces=False))
        pipe.send(Stint(spent, size, empty, actors, events))


def run_for(session, seconds):
    """Run a session for that many simulated seconds, and return the CPU seconds that it took."""
    started, end = process_time(), session.head.tick + to_ticks(seconds)
    while session.head.tick < end:
        assert session.clock.running, session.notice
        # With no time to spare it runs one tick, so it stops exactly at the end.
        session.advance(0, _SLICE_SECONDS if end - session.head.tick > 20 else 0)
    session.save()
    return process_time() - started
