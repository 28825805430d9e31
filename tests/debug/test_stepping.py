from pathlib import Path

import pytest

from mmos_tui.debug.editing import editor_command
from mmos_tui.debug.stepper import remarks_on
from mmos_tui.debug.stepping import stepper_for
from mmos_tui.model.code import MAX_STEPS
from mmos_tui.model.errors import InputError
from mmos_tui.query.choices import choice_in
from mmos_tui.sources.live.brains import load_brain
from mmos_tui.sources.opening import replay_session
from tests.support.debugger import Debugger, shipped
from tests.support.headless import Tape, brain_file, brain_of
from tests.support.hunt import generated_world, seeds

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
CAREFUL = """
    LIMIT = 0.6

    def is_hurt(me):
        health = me.hp / me.max_hp
        return health > LIMIT

    @brain.add
    def pick(turn):
        for mob in turn.mobs():
            if mob.kites and is_hurt(turn.me):
                continue
            return turn.kill(mob)
        return turn.rest() if turn.me.hp < 50 else None
"""


def stepping(body, branch=""):
    user = Debugger.on(brain=brain_of(body))
    user.to_decision()
    user.session.stepper = stepper_for(user.session, branch)
    return user, user.session.stepper


def said(step):
    return "".join(remark.words for remark in remarks_on(step))


def remarks_of(body):
    """What stands beside each step of a branch with that body."""
    code = "".join(f"\n        {line}" for line in body.split("\n"))
    _, stepper = stepping(f"\n    @brain.add\n    def mine(turn):{code}\n")
    return [said(step) for step in stepper.steps if step.call.branch == "mine"]


def test_each_line_has_what_it_read_and_what_came_of_it():
    _, stepper = stepping(CAREFUL)
    assert [said(step) for step in stepper.steps if step.call.branch == "pick"] == [
        "1st time: mobs() [witch #2, archer #3] → mob witch #2",
        "kites True, me Maren Holt #1, is_hurt() True → yes",
        "hp 100, max_hp 100 → health 1",
        "health 1, LIMIT 0.6 → returns True",
        "",
        "2nd time: mob archer #3",
        "kites True, me Maren Holt #1, is_hurt() True → yes",
        "hp 100, max_hp 100 → health 1",
        "health 1, LIMIT 0.6 → returns True",
        "",
        "→ done",
        "hp 100 → no → returns None",
    ]
    assert stepper.branches == ["pick", "logout", "pvp", "combat"]
    assert [step.on_map.id for step in stepper.steps[:2]] == [2, 2]


@pytest.mark.parametrize(
    ("body", "remarks"),
    [
        ("a, b = 0, 1\nif a and b: return None\nb += 2", ["→ a 0, b 1", "a 0 → no", "b 1 → b 3"]),
        ("a = 1\nif a: return None", ["→ a 1", "a 1 → yes"]),
        ("a = []\na.append(1)\na.append(2)", ["→ a []", "a []", "a [1]"]),
        ("n = max(\n    1,\n    turn.tick,\n)", ["tick 2 → n 2"]),
        ("m = 7\nk = 2\nn = [m * k for m in (1, 2)]", ["→ m 7", "→ k 2", "k 2 → n [2, 4]"]),
        ("turn.memory['a'] = 'x'", ["→ memory['a'] \"x\""]),
        (
            "a = turn.mobs()[0]\nb = a.level - turn.me.level",
            ["mobs() [witch #2, archer #3] → a witch #2", "a.level 1, me.level 1 → b 0"],
        ),
        (
            "n = 0\nwhile n < 1:\n    n = 1",
            ["→ n 0", "1st time: n 0 → yes", "→ n 1", "2nd time: n 1 → no"],
        ),
        ("try:\n    {}['k']\nexcept KeyError:\n    n = 1", ["", "→ KeyError: k", "", "→ n 1"]),
        ("g = (n for n in 'ab')\nn = next(g)", ["→ g <generator>", 'g <generator> → n "a"']),
        ("t = '\\x1b[2J[b]'\nh = 10**5000", ['→ t "\ufffd[2J[b]"', "→ h a huge number"]),
    ],
)
def test_forms_of_statement(body, remarks):
    assert remarks_of(body) == remarks


def test_a_generator_is_one_call_that_yields():
    body = "def twice():\n    for n in (1, 2):\n        yield n\ntotal = sum(twice())"
    loop = ["1st time: n 1", "n 1 → yields 1", "2nd time: n 2", "n 2 → yields 2", "→ done"]
    assert remarks_of(body) == ["", "→ total 3", *loop]


def test_a_case_says_which_way_it_went():
    body = "n = 2\nmatch n:\n    case 1:\n        pass\n    case 2 if turn.tick:\n        n = 0"
    assert remarks_of(body)[1:] == ["n 2", "→ no", "tick 2 → yes", "→ n 0"]


def test_a_changed_parameter_makes_the_shown_decision_again():
    user, _ = stepping("""
        brain = Brain(params={"below": 0})

        @brain.add
        def nap(turn):
            return turn.rest() if turn.me.hp < turn.params.below else None
    """)
    user("rule brain.below 200")
    stepper = stepper_for(user.session)
    assert said(stepper.step).startswith("hp 100, below 200 → yes") and stepper.choice.tick == 2


def test_showing_a_value_runs_none_of_the_users_code():
    _, stepper = stepping("""
        from collections import defaultdict

        def touched(*_):
            raise SystemExit("touched")

        class Sly(list):
            __repr__ = __str__ = __len__ = __iter__ = __eq__ = __bool__ = touched

        class Box:
            __repr__ = __getattr__ = touched
            __class__ = size = property(touched)

            def __init__(self):
                self.items, self.itself = Sly([1]), self

        @brain.add
        def mine(turn):
            box, counts = Box(), defaultdict(int)
            items = box.items
            if turn.tick < 0 and box.size and counts["a"]:
                pass
            turn.because(f"{len(counts)} counts")
    """)
    assert stepper.made.trace[0].reason == "0 counts" and not stepper.note
    assert "→ items [1]" in map(said, stepper.steps)


def test_moving_over_into_and_out_of_a_helper():
    _, stepper = stepping(CAREFUL)

    def after(move, *way):
        move(*way)
        return stepper.index

    assert [after(stepper.by_line, 1) for _ in range(2)] == [1, 4]
    assert [after(stepper.by_line, -1), after(stepper.into), after(stepper.into)] == [1, 2, 3]
    assert [after(stepper.out), after(stepper.by_branch, 1)] == [1, 12]
    assert [after(stepper.by_line, -1), after(stepper.by_branch, -1) > 12] == [11, True]


def test_print_sees_the_variables_as_they_were_at_the_step():
    user, stepper = stepping(CAREFUL)
    stepper.index = 1
    assert user("print mob.name, turn.me.hp / 4") == 'mob.name, turn.me.hp / 4 = ["witch", 25]'
    stepper.index = 6
    assert (user("print mob"), user("print gold")) == ("mob = archer #3", "gold = 10")
    with pytest.raises(InputError, match="no value at this step"):
        user("print mob.__class__")


def test_a_long_loop_is_cut_short_and_the_decision_goes_on():
    _, stepper = stepping("""
        @brain.add
        def slow(turn):
            for n in range(100_000):
                pass
    """)
    assert sum(step.call.branch == "slow" for step in stepper.steps) == MAX_STEPS
    assert stepper.branches[-1] == "combat" and "Only the first steps of slow" in stepper.note


@pytest.mark.parametrize(
    ("line", "error"), [("return 1 / n", "ZeroDivisionError"), ("return n", "TypeError")]
)
def test_a_failure_opens_on_its_line(line, error):
    body = f"@brain.add\ndef bad(turn):\n    n = 0\n    {line}\n"
    user = Debugger.on(brain=brain_of(body))
    user("goto 5")
    stepper = stepper_for(user.session)
    assert stepper.step is stepper.failure and stepper.index == 1
    assert said(stepper.step).startswith("n 0 → ") and error in said(stepper.step)


def test_without_the_brain_a_recording_shows_its_source(tmp_path):
    Tape(brain=brain_of(CAREFUL), path=tmp_path / "a.mmos").run(9).recorder.close()
    session = replay_session(tmp_path / "a.mmos")
    session.seek(5)
    stepper = stepper_for(session, "pick")
    assert "--brain mine.py" in stepper.note and not any(map(remarks_on, stepper.steps))
    assert (
        stepper.step.call.source.text.split("\n")[stepper.step.lines.start - 1] == "def pick(turn):"
    )


@pytest.mark.parametrize(
    ("editor", "words"),
    [
        ("nano -w", ["nano", "-w", "+{line}", "{path}"]),
        ("code -w", ["code", "-w", "--goto", "{path}:{line}"]),
    ],
)
def test_the_editor_opens_the_file_that_has_the_line(tmp_path, monkeypatch, editor, words):
    (tmp_path / "aid.py").write_text("def is_able(turn):\n    return turn.tick < 0\n")
    body = "from aid import is_able\n@brain.add\ndef mine(turn):\n    is_able(turn)\n"
    user = Debugger.on(brain=load_brain(brain_file(tmp_path, body)))
    user.to_decision()
    user.session.stepper = stepper = stepper_for(user.session)
    monkeypatch.setenv("VISUAL", editor)
    stepper.into()
    assert editor_command(user.session) == [
        w.format(line=2, path=tmp_path / "aid.py") for w in words
    ]
    stepper.by_branch(1)
    with pytest.raises(InputError, match="built in"):
        editor_command(user.session)


@pytest.mark.parametrize("seed", seeds(2))
@pytest.mark.parametrize("brain", [None, "boss.py", "pack.py", "flee_when_hurt.py"])
def test_a_traced_decision_equals_its_record_and_leaves_the_run_as_it_was(brain, seed):
    def begun():
        named = {"boss.py": str(EXAMPLES / "crypt.toml"), "pack.py": "camp"}.get(brain)
        world = shipped(named) if named else generated_world(seed)
        return Debugger.on(world, brain and load_brain(EXAMPLES / brain), seed=seed)

    user, plain, traced = begun(), begun(), 0
    for tick in range(1, 301):
        user.session.step(1)
        choices = filter(None, map(choice_in, user.head.timeline.events(tick, tick)))
        for choice in list(choices)[: traced < 40]:
            user.head.selected, traced = choice.actor, traced + 1
            stepper = stepper_for(user.session, choice.branch)
            assert (stepper.made.trace, stepper.made.name) == (choice.trace, choice.name)
            assert stepper.branches == [check.branch for check in choice.trace] and not stepper.note
    plain("goto 300t")
    assert traced > 5 and user.events() == plain.events() and user.head.frame == plain.head.frame
