"""Runs the selected actor's decision again, to get the steps of its code."""

from __future__ import annotations

from mmos_tui.debug.moment import runnable_decision
from mmos_tui.debug.session import Session
from mmos_tui.debug.stepper import Stepper
from mmos_tui.model.code import Call, CodeStep, DecisionCode, SourceText
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.query.choices import Choice, latest_choice


def stepper_for(session: Session, branch: str = "") -> Stepper:
    """Run the decision again, once. The cursor starts on that branch, or on a line that failed."""
    head = session.head
    try:
        found = runnable_decision(session, branch)
    except InputError as error:
        stored = session.journal.brains.get(head.frame.setup.brain or "")
        choice = latest_choice(head.timeline, head.view) if head.view else None
        if not (stored and choice) or (
            session.source.rerunning and session.source.rerunning.loaded
        ):
            raise
        files = {stored.name: stored.source, **stored.modules}
        return _unrun(choice, files, branch or choice.branch, str(error))
    code = found.rerun.trace()
    if not code.steps:
        raise InputError(
            printable(f"{head.view.name if head.view else 'It'} ran no code that can be shown.")
        )
    stepper = Stepper(found.choice, code, found.note)
    stepper.to_branch(branch)
    if stepper.failure:
        stepper.index = len(stepper.steps) - 1
    return stepper


def _unrun(choice: Choice, files: dict[str, str], branch: str, why: str) -> Stepper:
    """Each line of each stored file stands for a step, and each file for a branch."""
    steps: list[CodeStep] = []
    start = 0
    for name, text in files.items():
        lines = text.split("\n")
        call = Call(name, SourceText(name, text), "", range(1, len(lines) + 1))
        for number, line in enumerate(lines, 1):
            start = start or (len(steps) if line.startswith(f"def {branch}(") else 0)
            steps += [CodeStep(call, range(number, number + 1))] if line.strip() else []
        call.steps = [step for step in steps if step.call is call]
    stepper = Stepper(choice, DecisionCode(steps), why, is_run=False)
    stepper.index = start
    return stepper
