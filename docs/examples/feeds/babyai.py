"""MiniGrid's BabyAI bot, stepped by mmos, with its stack of subgoals in the Goals panel.

pip install minigrid
mmos feed -- python babyai.py [LEVEL] [SEED]
"""

import json
import sys

import gymnasium
from minigrid.utils.baby_ai_bot import BabyAIBot

LEVEL = sys.argv[1] if len(sys.argv) > 1 else "BabyAI-BossLevel-v0"
SEED = int(sys.argv[2]) if len(sys.argv) > 2 else 1
EPISODES = 5

COLORS = {
    "red": "tomato",
    "green": "limegreen",
    "blue": "dodgerblue",
    "purple": "orchid",
    "yellow": "gold",
    "grey": "silver",
}
GLYPHS = {"key": "k", "ball": "o", "box": "b", "closed": "+", "locked": "L", "open": "/"}
# A map has one character for each cell, so each thing gets a letter of its own in each colour.
THINGS = [(thing, color) for thing in GLYPHS for color in COLORS]
LETTERS = {pair: chr(ord("A") + number) for number, pair in enumerate(THINGS)}
LEGEND = {key: {"glyph": GLYPHS[t], "color": COLORS[c]} for (t, c), key in LETTERS.items()}


def send(**line):
    print(json.dumps(line))


def letter(cell):
    if cell is None or cell.type == "wall":
        return "#" if cell else "."
    if cell.type != "door":
        return LETTERS[cell.type, cell.color]
    return LETTERS["open" if cell.is_open else "locked" if cell.is_locked else "closed", cell.color]


def words(thing):
    """A subgoal is about an object, a description of one, a position, or nothing."""
    if hasattr(thing, "color"):
        return f"{thing.color or 'any'} {thing.type}"
    return "" if thing is None else f"{thing[0]}, {thing[1]}"


def goal(subgoal):
    why = f" ({subgoal.reason})" if subgoal.reason else ""
    kind = type(subgoal).__name__.removesuffix("Subgoal")
    return {"kind": kind, "label": f"{words(subgoal.datum)}{why}".strip()}


def report(tick, world, bot):
    rows = [
        "".join(letter(world.grid.get(x, y)) for x in range(world.width))
        for y in range(world.height)
    ]
    send(tick=tick, type="map", rows=rows)
    way = int(world.agent_dir)
    send(
        id="bot",
        x=int(world.agent_pos[0]),
        y=int(world.agent_pos[1]),
        glyph=">v<^"[way],
        shapes={"facing": {"kind": "cone", "radius": 4, "heading": 90 * way, "angle": 90}},
        mission=world.mission,
        carrying=words(world.carrying) or None,
        steps=tick,
        max_steps=world.max_steps,
        searches=bot.bfs_counter,
        goals=[goal(subgoal) for subgoal in reversed(bot.stack)],
    )


def move(world, field, value):
    """Carry out `:set x 3` or `:set y 5`. Returns the reason if it cannot."""
    if field not in ("x", "y") or type(value) is not int:
        return "only x and y can be set, to whole numbers"
    x, y = (value, world.agent_pos[1]) if field == "x" else (world.agent_pos[0], value)
    if not (0 <= x < world.width and 0 <= y < world.height) or world.grid.get(x, y):
        return f"{x}, {y} is not an empty cell"
    world.agent_pos = x, y
    send(id="bot", x=int(x), y=int(y))
    return None


def wait(world):
    send(type="wait")
    while (line := sys.stdin.readline()).startswith("{"):
        command = json.loads(line)
        send(type="wait", error=move(world, command["field"], command["value"]))
    if not line:
        sys.exit()


env = gymnasium.make(LEVEL)
send(type="hello", name=LEVEL, repeatable=True, commands={"set": "Move the bot, by its x or y"})
send(type="map", legend={"#": {"glyph": "█", "color": "#4a4f5a"}, **LEGEND})
for seed in range(SEED, SEED + EPISODES):
    env.reset(seed=seed)
    bot, tick, is_over = BabyAIBot(env), 0, False
    while not is_over:
        action = bot.replan()
        report(tick, env.unwrapped, bot)
        top = goal(bot.stack[-1]) if bot.stack else {"kind": "Done", "label": ""}
        send(type="decision", id="bot", intent=action.name, branch=top["kind"], reason=top["label"])
        wait(env.unwrapped)
        _, reward, has_ended, ran_out, _ = env.step(action)
        tick, is_over = tick + 1, has_ended or ran_out
    report(tick, env.unwrapped, bot)
    send(type="event", kind="success" if reward else "failure", id="bot", reward=float(reward))
    wait(env.unwrapped)
