"""Checks a decision that has been run again against what was recorded of it."""

from mmos_tui.debug.source import Rerun
from mmos_tui.game.view import ActorView
from mmos_tui.model.as_json import first_mismatch, plain, shown
from mmos_tui.model.errors import InputError
from mmos_tui.model.evidence import Remade
from mmos_tui.query.choices import Choice


def from_stored(choice: Choice, rerun: Rerun) -> str:
    """The first difference in a few words, or an empty string if there is none."""
    try:
        remade = rerun.remake()
    except InputError as error:
        return f"it fails: {str(error).splitlines()[-1]}"
    if (remade.name, remade.label, remade.target) != (choice.name, choice.label, choice.target):
        recorded = Remade((), choice.name, choice.label, choice.target)
        return f"it chooses {_aim(remade)}, and the record has {_aim(recorded)}"
    for was, now in zip(choice.trace, remade.trace, strict=False):
        if was.branch != now.branch:
            return f"it tries {now.branch} where the record has {was.branch}"
        if found := first_mismatch(plain(was), plain(now)):
            values = f"{shown(found.other)}, and the record has {shown(found.one)}"
            return f"the {found.path} of {was.branch} is {values}"
    return "" if choice.trace == remade.trace else "it tries other branches than the record has"


def from_frame(me: ActorView, remade: Remade) -> str:
    """The same for a tick that stored no decision, and so left the actor doing what it did."""
    if not remade.name or (not me.is_principal and remade.name == me.activity):
        return ""
    return f"it chooses {_aim(remade)}, and in the record {me.activity} goes on"


def _aim(made: Remade) -> str:
    words = f"{made.name} {made.label}".strip() or "nothing"
    return f"{words} #{made.target}" if made.target else words
