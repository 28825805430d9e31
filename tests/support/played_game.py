"""A small game that really runs and takes commands, and a session on it."""

import sys
from contextlib import contextmanager

import psutil

from mmos_tui.analysis.diff.compare import compare
from mmos_tui.debug.commands.all import COMMANDS
from mmos_tui.debug.commands.line import CommandLine
from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.query.scanning import Scan
from mmos_tui.query.search import finish
from tests.support.feeds import advance_until, started

GAME = """
import json, os, random, sys

with open(__file__ + ".starts", "a") as starts:
    print(os.getpid(), file=starts)
HELLO = {"repeatable": True, "commands": dict.fromkeys(["set", "try", "quit", "die", "hang"], "")}
HELLO["commands"]["summon"] = "ID: add an actor"
HELLO["commands"]["spawn"] = "KIND X Y: add a monster"
LENGTH, STRIDE, WAITS, NUMBERED, FLEE_BELOW = 10_000, 1, 1, True, 20
send = lambda **line: print(json.dumps(line), flush=True)
dice, forced = random.Random(1), []

def obey(command):
    name = command["command"]
    if name == "set" and command["field"] in orc:
        orc[command["field"]] = command["value"]
        return send(id="orc", **orc)
    if name == "try":
        return forced.append(command["branch"])
    if name in ("spawn", "quit"):
        return send(type="event", kind="heard", command=command)
    if name == "summon":
        return send(id=command["args"][0], state="idle")
    if name == "die":
        sys.exit("out of memory")
    while name == "hang":
        input()
    return "no such field"

send(type="hello", **HELLO)
for episode in range(3):
    orc = {"hp": 50, "luck": 0, "note": ""}
    for tick in range(0, LENGTH, STRIDE):
        for part in range(WAITS):
            orc["hp"] -= 1
            orc["luck"] = dice.randrange(1000)
            state = forced.pop() if forced else "flee" if orc["hp"] < FLEE_BELOW else "hunt"
            print("took", random.random(), "ms")
            send(**{"tick": tick} if NUMBERED else {}, id="orc", state=state, **orc)
            send(type="wait")
            while (line := input()) != "step":
                send(type="wait", error=obey(json.loads(line)))
"""


class Played:
    def __init__(self, session, path):
        self.session, self.head, self.path = session, session.head, path
        self.line, self.journal = CommandLine(session, COMMANDS), session.journal

    def do(self, *lines):
        for line in lines:
            self.session.notice = None
            with self.session.reporting():
                self.session.say(self.line.run(line) or "")
            advance_until(self.session, lambda: self.session.task is None)
        return self.session.notice.text

    def steps(self, count):
        for _ in range(count):
            self.session.step(1)
            advance_until(self.session, lambda: self.session.task is None)

    async def finished(self, user):
        advance_until(self.session, lambda: self.session.task is None)
        await user.wait(0)

    def edit(self, old, new):
        assert old in self.path.read_text()
        self.path.write_text(self.path.read_text().replace(old, new))

    def restart(self):
        return finish(self.session.source.restart(self.head.timeline, self.head.tick))

    def compared(self, one, other):
        return finish(compare([Scan(self.head.game, one)], [Scan(self.head.game, other)]))

    def saved(self):
        path = self.path.with_suffix(".mmos")
        save_excerpt(self.journal, path, self.session.view, force=True)
        return path

    def __getitem__(self, field):
        return self.head.view.values()[field]

    @property
    def starts(self):
        return list(map(int, self.path.with_suffix(".py.starts").read_text().split()))

    @property
    def alive(self):
        return [number for number, pid in enumerate(self.starts, 1) if psutil.pid_exists(pid)]


@contextmanager
def played_game(folder, **constants):
    path, lines = folder / "game.py", "".join(f"{k} = {v!r}\n" for k, v in constants.items())
    path.write_text(GAME.replace("send = lambda", f"{lines}send = lambda"))
    with started(sys.executable, path) as session:
        yield (game := Played(session, path))
    assert not game.alive
