"""A py_trees behaviour tree for a cleaning robot, which has no position.

    pip install py_trees
    mmos feed -- python behaviour_tree.py

To watch a tree of your own, copy `send`, `rows` and `report`.
"""

import json
import sys

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence
from py_trees.trees import BehaviourTree
from py_trees.visitors import SnapshotVisitor

robot = {"battery": 60, "max_battery": 100, "bin": 0, "max_bin": 12}
forced = []  # the chore that `:try` has asked for, until the next tick has run


class AtMost(Behaviour):
    """Succeeds if one of the robot's figures is at or below a limit."""

    def __init__(self, name, read, unit, limit):
        super().__init__(name)
        self.read, self.unit, self.limit = read, unit, limit

    def update(self):
        if forced:
            self.feedback_message = f"told to {forced[0].name}"
            return Status.SUCCESS if self.parent in forced else Status.FAILURE
        is_met = self.read() <= self.limit
        self.feedback_message = f"{self.read()}{self.unit} {'<=' if is_met else '>'} {self.limit}"
        return Status.SUCCESS if is_met else Status.FAILURE


class Work(Behaviour):
    """Changes the robot's figures on each tick, and succeeds once `is_done` says so."""

    def __init__(self, name, is_done, **changes):
        super().__init__(name)
        self.is_done, self.changes = is_done, changes

    def update(self):
        for figure, change in self.changes.items():
            robot[figure] = max(0, min(robot[figure] + change, robot[f"max_{figure}"]))
        return Status.SUCCESS if self.is_done() else Status.RUNNING


def make_tree():
    recharge = [
        AtMost("battery low?", lambda: robot["battery"], "%", 20),
        Work("charge", lambda: robot["battery"] == 100, battery=10),
    ]
    unload = [
        AtMost("bin full?", lambda: robot["max_bin"] - robot["bin"], " free", 0),
        Work("empty bin", lambda: robot["bin"] == 0, bin=-3, battery=-1),
    ]
    chores = [
        Sequence("recharge", memory=True, children=recharge),
        Sequence("unload", memory=True, children=unload),
        Work("sweep", lambda: False, bin=1, battery=-2),
    ]
    return BehaviourTree(Selector("robot", memory=False, children=chores))


def send(**line):
    print(json.dumps(line))


def rows(node, visited, depth=0):
    """Every node, each before its children. One that this tick did not reach has no status."""
    row = {"branch": node.name, "depth": depth, "taken": False}
    if status := visited.get(node.id):
        is_taken = status != Status.FAILURE
        row |= {"status": status.name.lower(), "taken": is_taken, "reason": node.feedback_message}
    yield row
    for child in node.children:
        yield from rows(child, visited, depth + 1)


def report(tree, visited):
    tip = tree.tip() or tree.root
    send(tick=tree.count, id="robot", **robot)
    send(type="decision", id="robot", intent=tip.name, trace=list(rows(tree.root, visited)))
    send(type="wait")


def obey(tree, command):
    """Carry out `:set battery 5` or `:try unload`. Returns the reason if it cannot."""
    if command["command"] == "set":
        if command["field"] not in robot or type(command["value"]) is not int:
            return f"only {', '.join(robot)} can be set, to whole numbers"
        robot[command["field"]] = command["value"]
        send(id="robot", **robot)
        return None
    chores = tree.root.children
    forced[:] = [c for c in chores if command["branch"] in (node.name for node in c.iterate())]
    if not forced:
        return f"the chores are {', '.join(chore.name for chore in chores)}"
    tree.root.stop(Status.INVALID)  # so that a chore which is under way is chosen afresh
    return None


if __name__ == "__main__":
    tree, snapshot = make_tree(), SnapshotVisitor()
    tree.add_visitor(snapshot)
    commands = {"set": "", "try": ""}
    send(type="hello", name="Cleaning robot", tick_seconds=0.5, repeatable=True, commands=commands)
    line = "step"
    while line:
        if line.startswith("{"):
            send(type="wait", error=obey(tree, json.loads(line)))
        else:
            tree.tick()
            forced.clear()
            report(tree, snapshot.visited)
        line = sys.stdin.readline()
