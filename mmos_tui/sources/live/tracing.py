"""Runs a decision's branches under `sys.settrace`, and keeps each line with its values."""

from __future__ import annotations

import ast
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dis import Instruction, get_instructions
from functools import cache, lru_cache
from inspect import CO_GENERATOR, getsource, isfunction
from types import CodeType, FrameType
from typing import Any

from mmos_tui.model.code import MAX_STEPS, Call, CodeStep, Record, SourceText
from mmos_tui.model.text import printable
from mmos_tui.query.compiling import MISSING
from mmos_tui.sim.brain import branches
from mmos_tui.sim.brain.base_turn import BaseTurn
from mmos_tui.sim.brain.calling import Branch, Caller
from mmos_tui.sim.mobs import branches as mob_branches
from mmos_tui.sources.live.copying import CODE, Copier
from mmos_tui.sources.live.statements import OWN_SCOPES, Span, Statement, Syntax, span_of

_MOST_COPIES = 300_000  # values in one branch; a few large tables can reach it before `MAX_STEPS`

_syntax_of = lru_cache(16)(Syntax)
TraceFunction = Callable[[FrameType, str, Any], Any]


@cache
def _built_in_files() -> dict[str, SourceText]:
    modules = branches, mob_branches
    return {str(module.__file__): SourceText("built in", getsource(module)) for module in modules}


@lru_cache(256)
def _instructions_of(code: CodeType) -> dict[int, Instruction]:
    return {instruction.offset: instruction for instruction in get_instructions(code)}


class Tracer:
    """Collects the steps of one decision. It enters only the built-in branches and those files."""

    def __init__(self, files: Mapping[str, SourceText], call: Caller) -> None:
        self.steps: list[CodeStep] = []
        self.cut_short: list[str] = []
        self.copier, self.running = Copier(), list["_Running"]()
        self._files, self._call = {**_built_in_files(), **files}, call
        self._branch, self._first_step = "", 0

    def call(self, name: str, branch: Branch, turn: object) -> Any:
        """A `Caller` that traces the branch."""
        self._branch, self._first_step, self.copier.count = name, len(self.steps), 0
        self.running.clear()
        self._calls = Counter[CodeType]()
        before = sys.gettrace()
        sys._getframe().f_trace_opcodes = True  # Python 3.12 otherwise reports no instruction
        sys.settrace(self._enter)
        try:
            return self._call(name, branch, turn)
        finally:
            sys.settrace(before)

    def has_room(self) -> bool:
        if len(self.steps) - self._first_step < MAX_STEPS and self.copier.count < _MOST_COPIES:
            return True
        self.cut_short.append(self._branch)
        sys.settrace(None)
        return False

    def _enter(self, frame: FrameType, event: str, argument: object) -> TraceFunction | None:
        code = frame.f_code
        source = self._files.get(code.co_filename)
        if source is None:
            return self._ask_the_turn(frame)
        if self.running and code.co_name.startswith("<"):
            return None  # a comprehension or a lambda counts as part of the line that holds it
        if type(resumed := getattr(frame.f_trace, "__self__", None)) is _Running:  # a generator
            self.running.append(resumed)
            return resumed.notice
        syntax, line = _syntax_of(source.text), code.co_firstlineno
        _, lines = syntax.functions.get(line) or ("", syntax.statement_at(line).lines)
        call = Call(self._branch, source, code.co_name, lines, len(self.running), self._calls[code])
        self._calls[code] += 1
        if self.running and (caller := self.running[-1].step):
            caller.has_calls = True
        self.running.append(running := _Running(self, call, syntax))
        frame.f_trace = running.notice  # Python 3.13 ignores the next line without this
        frame.f_trace_opcodes = True
        return running.notice

    def _ask_the_turn(self, frame: FrameType) -> TraceFunction | None:
        """A method such as `turn.mobs` is not entered, but what it returns is kept."""
        name, caller = frame.f_code.co_name, frame.f_back
        running = getattr(caller and caller.f_trace, "__self__", None)
        if type(running) is not _Running or not isinstance(frame.f_locals.get("self"), BaseTurn):
            return None
        if not isfunction(getattr(type(frame.f_locals["self"]), name, None)):
            return None

        def notice(frame: FrameType, event: str, result: object) -> TraceFunction:
            if event == "return" and result is not None:
                running.results.append((f"{name}()", self.copier.copy(result)))
            return notice

        frame.f_trace_lines = False
        return notice


class _Running:
    """Follows one call of a function."""

    def __init__(self, tracer: Tracer, call: Call, syntax: Syntax) -> None:
        self._tracer, self._call, self._syntax = tracer, call, syntax
        self.step: CodeStep | None = None
        self._statement: Statement | None = None
        self._ran: set[int] = set()  # the instructions of the present step
        self.results: list[tuple[str, object]] = []  # of the helpers that it has called
        self._loops: Counter[int] = Counter()

    def notice(self, frame: FrameType, event: str, argument: Any) -> TraceFunction | None:
        step, tracer = self.step, self._tracer
        if event == "opcode":
            self._ran.add(frame.f_lasti)
        elif event == "exception" and step and argument[0] is not StopIteration:
            step.error = error_words(argument[1])
        elif event == "line" and not (step and frame.f_lineno in step.lines):
            names = self._names(frame)
            self._finish(frame, names, frame.f_lineno)
            if not tracer.has_room():
                return None
            self._begin(frame.f_lineno, names)
        elif event == "return":
            tracer.running.pop()
            self._finish(frame, self._names(frame), None)
            is_generator = frame.f_code.co_flags & CO_GENERATOR
            if step and not step.error and (step.is_yield or not is_generator):
                step.returned = step.returned or (tracer.copier.copy(argument),)
                if tracer.running and not is_generator:
                    tracer.running[-1].results.append((f"{self._call.function}()", *step.returned))
        return self.notice

    def _names(self, frame: FrameType) -> dict[str, object]:
        """The local variables, and the globals that the function names."""
        codes = [frame.f_code, *(c for c in frame.f_code.co_consts if type(c) is CodeType)]
        shared = {n: frame.f_globals[n] for c in codes for n in c.co_names if n in frame.f_globals}
        copies = (
            (n, self._tracer.copier.copy(v)) for n, v in (shared | dict(frame.f_locals)).items()
        )
        return {name: value for name, value in copies if value is not CODE}

    def _begin(self, line: int, names: dict[str, object]) -> None:
        self._statement = statement = self._syntax.statement_at(line)
        self.step = step = CodeStep(self._call, statement.lines, names)
        self._ran, self.results = set(), []
        step.is_yield = isinstance(getattr(statement.node, "value", None), ast.Yield)
        step.is_return = isinstance(statement.node, ast.Return)
        if isinstance(statement.node, ast.For | ast.While):
            last = self._call.steps[-1].lines.start if self._call.steps else 0
            is_again = statement.lines.start <= last <= span_of(statement.node)[1][0]
            step.turn_of_loop = self._loops[line] = self._loops[line] * is_again + 1
        self._call.steps.append(step)
        self._tracer.steps.append(step)

    def _finish(self, frame: FrameType, after: dict[str, object], next_line: int | None) -> None:
        step, statement = self.step, self._statement
        if not (step and statement) or step.returned:  # it yielded, and was finished then
            return
        instructions = [
            found for n in self._ran if (found := _instructions_of(frame.f_code).get(n))
        ]
        places: list[Any] = [each.positions for each in instructions]
        ran = [((p[0], p[2]), (p[1], p[3])) for p in places if p and None not in p]
        # From Python 3.13 one instruction can handle two variables, and has only the first's place.
        paired = {n for each in instructions if each.opname.count("FAST") > 1 for n in each.argval}

        def has_run(node: ast.AST) -> bool:
            """An inner scope runs in another frame, so the instruction that makes it stands in."""
            if isinstance(node, ast.Name) and node.id in paired:
                return True
            start, end = span_of(node)
            return any(start <= low and high <= end for low, high in ran) or any(
                isinstance(scope, OWN_SCOPES)
                and _holds(span_of(scope), (start, end))
                and has_run(scope)
                for scope in ast.walk(statement.node)
                if scope is not node
            )

        reads = [node for node in statement.reads if has_run(node)]
        stores = [node for node in statement.stores if has_run(node) and not step.error]
        step.read = _labelled(reads, step.names) + self.results
        step.assigned = _labelled(stores, after)
        owners = (
            _value(owner, names)
            for nodes, names in ((stores, after), (reads, step.names))
            for node in nodes
            for owner in _owners(node)
        )
        step.on_map = next((v.on_map for v in owners if type(v) is Record and v.on_map), None)
        if step.error:
            return
        if test := statement.test:
            body = test.body if isinstance(test, ast.IfExp) else test.body[0]
            is_next = isinstance(body, ast.stmt) and body.lineno == next_line
            step.verdict = "yes" if is_next or has_run(body) else "no"
        elif isinstance(statement.node, ast.For) and not stores:
            step.verdict = "done"


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _owners(node: ast.expr) -> list[ast.expr]:
    return (
        [node, *_owners(node.value)] if isinstance(node, ast.Attribute | ast.Subscript) else [node]
    )


def _value(node: ast.expr, names: Mapping[str, object]) -> object:
    """Look a chain up in the copies."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return names.get(name, MISSING)
        case ast.Attribute(owner, name) if type(record := _value(owner, names)) is Record:
            return record.get(name, MISSING)
        case ast.Subscript(owner, key):
            table: Any = _value(owner, names)
            with suppress(LookupError, TypeError):
                return table[_value(key, names)] if type(table) in (dict, list, tuple) else MISSING
    return MISSING


def _labelled(nodes: list[ast.expr], names: Mapping[str, object]) -> list[tuple[str, object]]:
    """Each value under its last name, or under as many as it takes to tell it from another."""
    values = {ast.unparse(node): _value(node, names) for node in nodes}
    shown = {
        text: value
        for text, value in values.items()
        if text != "_"
        and value is not MISSING
        and value is not CODE
        and getattr(value, "is_shown", True)
    }

    def label(text: str) -> str:
        head, bracket, rest = text.partition("[")
        last = head.rpartition(".")[2] + bracket + rest
        is_clear = sum(other == last or other.endswith(f".{last}") for other in shown) == 1
        return last if is_clear else text.removeprefix("turn.")

    return [(label(text), value) for text, value in shown.items()]


def error_words(error: BaseException) -> str:
    """Without `str`, which a user's exception may define."""
    said = [part for part in BaseException.args.__get__(error) if type(part) is str]  # type: ignore[attr-defined]
    return printable(": ".join([type(error).__name__, *said[:1]]))[:300]
