"""Hypothesis strategies for feeds.

`logs` are short, and full of bad lines. `changing_feeds` are mostly sound, so that they reach the
screen: a few actors last for several ticks, while their fields come, go and change type.
`spoiled_duels` fill every panel at once, with figures whose sums and ratios overflow.
"""

from itertools import product
from math import nan

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from mmos_tui.game.builtin.words import event_fields
from tests.support.feeds import as_bytes
from tests.support.hunt import HUNT


def trying(examples, is_slow=False):
    """The same few examples on every run, or with MMOS_HUNT=N, N times as many new ones.

    A slow test's failure is not shrunk, which would take minutes.
    """
    return settings(
        max_examples=examples * (HUNT or 1),
        derandomize=not HUNT,
        phases=[Phase.explicit, Phase.generate] if is_slow else list(Phase),
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


texts = st.sampled_from(["a", "b", "", "grass", "hit", "death", "界", "\x1b[2J\x9b\u202e\n"])
numbers = st.integers(-3, 3) | st.sampled_from([0.5, 2.0, -4000.25, 1e-12, 1e15, 1e300, 2**63])
anything = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)


def mostly(sound):
    return st.integers(0, 11).flatmap(lambda roll: sound if roll else anything)


def shape(required=None, **optional):
    return st.fixed_dictionaries(
        {name: mostly(value) for name, value in (required or {}).items()},
        optional={name: mostly(value) for name, value in optional.items()},
    )


def some(item):
    return st.lists(item, max_size=2)


def by_name(value):
    return st.dictionaries(texts, value, max_size=2)


def typed(kind, body):
    return st.builds(lambda a, b: {"type": kind, **a, **b}, shape(tick=st.integers(0, 5)), body)


keys = st.sampled_from(["a", "b", 1, "\x1b]0;x\x07"])
points = st.tuples(numbers, numbers).map(list)
looks = shape(glyph=texts, color=texts, ground=st.just("sand"))
outlines = shape(
    {"kind": st.sampled_from(["circle", "cone", "rect", "line"]), "radius": numbers},
    **dict.fromkeys(["heading", "angle"], numbers),
    **dict.fromkeys(["at", "size"], points),
    points=some(points),
    color=texts,
)
actors = shape(
    {"id": keys},
    **dict.fromkeys(["name", "kind", "state", "glyph", "color"], texts),
    **dict.fromkeys(["x", "y", "hp", "max_hp", "level"], numbers),
    **{"\x1b[1m": anything},
    target=keys,
    path=some(points),
    goals=some(texts | shape(kind=texts, label=texts, elapsed=numbers, timeout=numbers)),
    gauges=by_name(shape({"value": numbers}, max=numbers, phase=texts)),
    shapes=by_name(outlines),
)
trace_rows = shape(
    {"branch": texts},
    **dict.fromkeys(["roll", "chance", "depth", "score"], numbers),
    taken=st.booleans(),
    reason=texts,
    status=texts,
    inputs=by_name(anything),
    candidates=some(shape(name=texts, id=keys, at=points, weight=numbers, rejected=texts)),
)
maps = shape(rows=some(texts), origin=points, legend=by_name(st.just("water") | looks))
stateless_lines = st.one_of(
    actors,
    typed("actor", actors),
    typed("hello", shape(name=texts, tick_seconds=numbers, cell=numbers, kinds=by_name(looks))),
    typed("map", maps),
    typed("decision", shape({"id": keys, "intent": texts}, target=keys, trace=some(trace_rows))),
    typed("event", shape({"kind": texts}, id=keys, target=keys, killer=keys, damage=numbers)),
    typed("tick", shape(actors=some(actors))),
    typed("wait", shape()),
    shape(type=texts, tick=numbers),
)
lines = st.one_of(
    stateless_lines,
    shape({"id": keys, "gone": st.just(True)}),
    typed("map", shape(cells=some(st.tuples(numbers, numbers, texts).map(list)))),
    typed("hello", shape(y_up=st.booleans())),
    texts,
    st.binary(max_size=8),
)
logs = st.lists(lines, max_size=12).map(lambda found: as_bytes([{"tick": 0}, *found]))

_CAST = ["a", "b", 1]
_cast = st.sampled_from(_CAST)
_anybody = st.sampled_from([*_CAST, "nobody"])
_small = st.integers(-2, 12) | st.sampled_from([0.25, 0.999, 100])
# Sums and ratios of these overflow.
_EXTREME = [5e-324, -5e-324, 1e-300, 1.7e308, -1.7e308, -(2**63), 2**64 - 1, nan]
_figures = st.one_of(_small, numbers, st.sampled_from(_EXTREME))
_words = texts | st.sampled_from(["idle", "dead", "offline", "[b]", " ", "e\u0301", "long " * 60])
_values = st.one_of(_figures, _words, anything, st.sampled_from([[], {}]))
_places = st.lists(_small | _figures, min_size=2, max_size=2)


def _object(required=None, **optional):
    """Most of the optional fields are there, since a fault often needs two of them together."""
    whole = st.fixed_dictionaries((required or {}) | optional)
    left_out = st.lists(st.sampled_from(list(optional))) if optional else st.just([])
    return st.builds(lambda a, out: {k: v for k, v in a.items() if k not in out}, whole, left_out)


def _changing(usual):
    """A few of these fields. Each has its usual type, or is removed, or has any other value."""

    def field(name):
        wild = st.none() | _values
        value = st.integers(0, 2).flatmap(lambda roll: usual[name] if roll < 2 else wild)
        return st.tuples(st.just(name), value)

    return st.lists(st.sampled_from(list(usual)).flatmap(field), min_size=1, max_size=6).map(dict)


def _joined(*parts):
    return st.tuples(*parts).map(lambda found: {k: v for part in found for k, v in part.items()})


_goals = some(_words | _object(kind=_words, label=_words, elapsed=_figures, timeout=_figures))
_gauges = st.dictionaries(
    st.sampled_from(["stamina", "", "界"]), _object({"value": _figures}, max=_figures, phase=_words)
)
_vitals = _changing(dict.fromkeys(["hp", "max_hp", "mana", "max_mana", "level"], _figures))
_actor_fields = _changing(
    {
        **dict.fromkeys(["x", "y", "distance", "max_x", "max_level", "max_max_hp"], _figures),
        **dict.fromkeys(["name", "kind", "state", "intent", "glyph"], _words),
        **dict.fromkeys(
            ["memory", "key", "health", "doing", "max_target", "max_name", ""], _values
        ),
        "color": st.sampled_from(["gold", "#50c050", "#5", "default"]),
        "target": _anybody,
        "path": some(_places),
        "goals": _goals,
        "gauges": _gauges,
    }
)
_candidates = _object(
    name=_words,
    id=_anybody,
    at=_places,
    distance=_figures,
    weight=_figures,
    rejected=_words,
    chosen=st.booleans(),
)
_rungs = _object(
    {"branch": _words},
    taken=st.booleans(),
    reason=_words,
    roll=_figures,
    chance=_figures,
    inputs=by_name(_values),
    candidates=some(_candidates),
)
_nodes = _object(depth=st.integers(0, 20), status=_words | st.sampled_from(["running", "failure"]))
_scores = _object(score=_figures)
_traces = st.one_of(
    st.lists(rows, max_size=3)
    for rows in (_rungs, _joined(_rungs, _scores), _joined(_rungs, _nodes, _scores))
)
_decisions = _object(
    {"type": st.just("decision"), "id": _cast, "intent": _words | _small},
    branch=_words,
    target=_anybody | _values,
    reason=_words,
    trace=_traces,
)
# A game may use the built-in game's kinds of event, and their fields, to mean anything.
_event_fields = {field.name: _values for kind in event_fields().values() for field in kind}
del _event_fields["tick"]
_events = _joined(
    _object(target=_anybody | _values, killer=_anybody | _values, damage=_figures | _values),
    _changing(_event_fields | {"word": _values, "fields": _values}),
    _object(
        {
            "type": st.just("event"),
            "kind": st.sampled_from(["hit", "death"])
            | st.sampled_from([*event_fields(), "log", 3]),
            "id": _cast | st.none(),
        }
    ),
)
_blows = _object(
    {"type": st.just("event"), "kind": st.just("hit"), "id": _cast, "target": _cast},
    damage=_figures,
)
_scenery = st.one_of(
    _object(
        {"type": st.just("hello")},
        name=_words,
        tick_seconds=st.sampled_from([0.1, 1e-9, 60, 1e9]),
        cell=st.sampled_from([1, 0.5, 1e-9, 1e9]),
        y_up=st.booleans(),
        kinds=by_name(looks),
    ),
    _object(
        {"type": st.just("map")},
        rows=st.lists(st.sampled_from(["....", "#a~界", "b"]), min_size=1, max_size=3),
        origin=_places,
        legend=st.dictionaries(st.sampled_from("a~"), st.just("water") | looks),
        cells=some(st.tuples(_small, _small, st.sampled_from("a界")).map(list)),
    ),
)
_who = _object({"id": _cast})
_changes = st.one_of(
    _joined(_who, _vitals),
    _joined(_who, _actor_fields),
    _joined(_who, _vitals, _actor_fields),
    _joined(_who, _object(x=_small, y=_small, target=_cast, goals=_goals, gauges=_gauges)),
    _decisions,
    _events,
    _blows,
    _scenery,
    st.sampled_from([*({"id": key, "gone": True} for key in _CAST), "a log line"]),
)


@st.composite
def changing_feeds(draw):
    """A list of lines, with one episode or two."""
    opening = _object(x=_small, y=_small, hp=_small, max_hp=_small, target=_cast)
    feed = []
    for _ in range(draw(st.integers(1, 2))):
        tick = 0
        feed += [{"tick": tick, "id": key, **draw(opening)} for key in _CAST]
        for _ in range(draw(st.integers(2, 4))):
            feed += draw(st.lists(_changes, min_size=3, max_size=6))
            tick += draw(st.sampled_from([1, 1, 1, 2, 150, 2**40]))
            feed.append({"tick": tick})
        feed += draw(st.lists(_changes, max_size=6))
    return feed


def _duel(random):
    """A sound feed, in which both actors send everything that a panel can show."""
    if random.random() < 0.5:
        yield {"type": "hello", "tick_seconds": 0.1}
    stride = random.choice([1, 1, 7])
    for turn, (me, foe) in product(range(3), ["ab", "ba"]):
        yield {
            **{"tick": turn * stride, "id": me, "target": foe, "x": turn + 3 * (me == "a"), "y": 2},
            **{"hp": 9 - turn, "max_hp": 10, "level": 2, "state": "fight", "path": [[5, 5]]},
            **{"mana": 3, "max_mana": random.choice([1, 5, 50])},
            "goals": [{"kind": "walk", "label": "on", "elapsed": turn, "timeout": 5}, "strike"],
            "gauges": {"stamina": {"value": 3, "max": 9, "phase": "draining"}},
        }
        event = {"type": "event", "id": me, "target": foe, "damage": 2, "hp": 3}
        yield event | {"kind": "hit"}
        yield event | {
            "kind": random.choice(["hit", "heal", "gold", "kill", "level_up", "intent_end"]),
            **{"amount": 2, "xp": 3, "level": 2, "seconds": 1, "outcome": "timeout"},
        }
        row = {"roll": 0.2, "chance": 0.5, "inputs": {"fear": 1}}
        row["candidates"] = [{"id": foe, "at": [1, 1], "distance": 2, "weight": 1}, {"weight": 2}]
        row |= random.choice([{}, {"score": 0.5}, {"depth": 1, "status": "running"}])
        trace = [row | {"branch": name, "taken": name == "q"} for name in "pq"]
        intent = random.choice("pq")
        yield {"type": "decision", "id": me, "intent": intent, "target": foe, "trace": trace}
    if random.random() < 0.4:
        yield {"type": "event", "kind": "death", "id": "b", "killer": "a"}


def _spoiled_duel(random):
    # Each feed has only a few odd figures, so that any pair of them often meets in one sum.
    figures = random.sample([0, -1, 0.5, 1e14, -1e14, *_EXTREME], random.choice([2, 3, 12]))
    odd_figure, odd_type = random.choice([0.2, 0.6, 0.9]), random.choice([0, 0.03, 0.1])

    def spoiled(value, name=None):
        if name in ("tick", "type", "id", "depth"):
            return value
        if name and random.random() < odd_type:
            return random.choice([None, None, "", "x", "12", 3, True, [], {}, [1, "a"]])
        if isinstance(value, dict):
            return {key: spoiled(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(spoiled, value))
        # A line with an odd place or tick length is refused whole, and so would show nothing.
        chance = odd_figure / 12 if name in ("x", "y", "tick_seconds", None) else odd_figure
        is_odd = type(value) in (int, float) and random.random() < chance
        return random.choice(figures) if is_odd else value

    return spoiled(list(_duel(random)))


spoiled_duels = st.randoms(use_true_random=True).map(_spoiled_duel)
