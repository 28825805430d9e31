"""Commands that change the world. Each fills in what was left out, and returns a `Change`."""

import re
from dataclasses import replace

from mmos_tui.debug.commands.line import Command, CommandLine, Report, UsageError
from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability
from mmos_tui.game.fields import settable
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.events import Decision
from mmos_tui.model.feed import FeedActor
from mmos_tui.model.motion import tile_of
from mmos_tui.model.text import printable
from mmos_tui.world.file.load import load_world
from mmos_tui.world.file.problems import as_written
from mmos_tui.world.params import Defaults
from mmos_tui.world.settings import differences, list_settings, read_setting

_NUMBER = re.compile(r"-?\d+(\.\d*)?")
_PURPOSE_TICKS = 6000  # how far back to look for the rolls of a user's branches


def named_actor(line: CommandLine, words: list[str]) -> int:
    """The actor that those words name, or the selected one if there are none."""
    head = line.session.head
    actor = head.find(" ".join(words)) if words else head.selected
    if actor is None:
        raise InputError("Select an actor, or name one.")
    return actor


def _place(line: CommandLine) -> tuple[int, int]:
    """The map's cursor, or else where the selected actor stands."""
    head = line.session.head
    if line.cursor:
        return line.cursor
    if not (head.view and head.view.at):
        raise UsageError
    return tile_of(head.view.at)


def _spawn(line: CommandLine, text: str) -> Change:
    words, numbers = text.replace(",", " ").split(), list[str]()
    while len(words) > 1 and len(numbers) < 3 and _NUMBER.fullmatch(words[-1]):
        numbers.insert(0, words.pop())
    if not words:
        raise UsageError
    species, world = " ".join(words).strip("\"'"), line.session.head.world
    if species not in world.spec.mobs:
        species = next((key for key in world.spec.mobs if world.mob_name(key) == species), species)
    x, y = numbers[:2] if len(numbers) >= 2 else _place(line)
    new_id = line.session.head.frame.setup.next_id
    level = numbers[-1] if len(numbers) in (1, 3) else 1
    done = f"Spawned {species} #{new_id}, level {level}, at {x}, {y}"
    return Change("spawn", species, x, y, level, done=done)


def _set(line: CommandLine, text: str) -> Change:
    *who, field, value = _at_least(2, text.replace("=", " "))
    field = field.removeprefix("me.").removeprefix("drives.")
    return Change("set", named_actor(line, who), field, value)


def _teleport(line: CommandLine, text: str) -> Change:
    words = text.replace(",", " ").split()
    if len(words) >= 2 and all(map(_NUMBER.fullmatch, words[-2:])):
        return Change("teleport", named_actor(line, words[:-2]), *words[-2:])
    if line.cursor is None:
        raise InputError("Give X Y, or put the map's cursor on the place.")
    return Change("teleport", named_actor(line, words), *line.cursor)


def _rule(line: CommandLine, text: str) -> Change:
    name, _, value = text.partition("=") if "=" in text else text.rpartition(" ")
    if not (name.strip() and value.strip()):
        raise UsageError
    name, _ = read_setting(line.session.head.world, name, value, _next_defaults(line.session))
    return Change("rule", name, value.strip())


def _next_defaults(session: Session) -> Defaults:
    """The parameters of the brain that would decide after a change. A fork takes the loaded one."""
    head, rerunning = session.head, session.source.rerunning
    own, loaded = session.journal.brain_in(head.frame), rerunning.loaded if rerunning else None
    brains = [loaded or own] if head.tick < head.timeline.newest else [own, loaded]
    return {name: value for brain in brains if brain for name, value in brain.params.items()}


def _settings(line: CommandLine, before: str) -> list[str]:
    session = line.session
    return [] if before else list(list_settings(session.head.world, _next_defaults(session)))


def _pvp(line: CommandLine, text: str) -> Change:
    *words, switch = _at_least(1, text)
    head, wanted = line.session.head, " ".join(words).strip("\"'")
    if switch not in ("on", "off"):
        raise UsageError
    zones = head.world.spec.zones
    if wanted:
        zone = next((zone for zone in zones if zone.name.casefold() == wanted.casefold()), None)
    else:
        zone = head.world.zone_at(_place(line))
    if zone is None:
        hint = suggest(wanted, (zone.name for zone in zones))
        which = f'"{wanted}"' if wanted else "here"
        raise InputError(printable(f"There is no zone {which}.{hint}"))
    return Change("rule", f"zones.{zone.name}.pvp", str(switch == "on").lower())


def _roll(line: CommandLine, text: str) -> Change:
    *who, purpose, value = _at_least(2, text)
    actor = named_actor(line, who)
    known = _purposes(line.session, actor)
    # A user's branch may have a roll that it has not made yet.
    if purpose not in known and known and not line.session.has_users_brain:
        hint = suggest(purpose, known) or f" There are {', '.join(known)}."
        raise InputError(printable(f'No roll has the purpose "{purpose}".{hint}'))
    return Change("roll", actor, purpose, value)


def _purposes(session: Session, actor: int | None) -> list[str]:
    head, forking = session.head, session.source.forking
    view = head.game.view(head.frame, actor)
    known = forking.roll_purposes(view) if forking and view else []
    if session.has_users_brain and actor:
        first = head.tick - _PURPOSE_TICKS
        for event in head.timeline.events(first, head.tick, kinds=["decision"], actor=actor):
            if type(event) is Decision:
                known += [check.purpose for check in event.trace if check.purpose]
    return list(dict.fromkeys(known))


def _changes(line: CommandLine, text: str) -> Report | str:
    """List the settings that differ from the world's file, or in a replay from its start."""
    session = line.session
    file = session.world_file
    base, where = (load_world(file), file.name) if file else (session.journal.world, "the start")
    was = list_settings(base)
    live, lasting = differences(base, session.head.world)
    brain, lines = session.journal.brain_in(session.head.frame), []
    defaults = brain.params if brain else {}
    for name, now in live.items():
        if name in was:
            before = f"{as_written(was[name])} in {where}"
        elif brain and name in defaults:
            before = f"{as_written(defaults[name])} in {brain.name}"
        else:
            before = f"not in {where}"
        value = defaults.get(name) if now is None else now
        words = "is not set" if value is None else f"= {as_written(value)}"
        lines.append(printable(f"{name} {words}   ({before})"))
    lines += [f"{section} differs" for section in lasting]
    if not lines:
        return printable(f"No setting differs from {where}.")
    return Report("Changed settings", [*lines, "", ":write FILE.toml keeps them."])


def _at_least(count: int, text: str) -> list[str]:
    if len(text.split()) < count:
        raise UsageError
    return text.split()


def _fields(line: CommandLine, before: str) -> list[str]:
    head = line.session.head
    if type(actor := head.frame.entities.get(head.selected or 0)) is FeedActor:
        return [name for name in actor.fields if name.isprintable()]
    return list(settable((head.view or head.game).fields.values()))


def _zones(line: CommandLine, before: str) -> list[str]:
    return ["on", "off"] if before else [zone.name for zone in line.session.head.world.spec.zones]


_COMMANDS = (
    Command(
        "spawn",
        "TYPE [X Y] [LEVEL]",
        "Add a mob or an adventurer, at the cursor by default",
        _spawn,
        lambda line, before: [] if before else [*line.session.head.world.spec.mobs, "adventurer"],
    ),
    Command(
        "remove",
        "[ACTOR]",
        "Take an actor out of the world",
        lambda line, text: Change("remove", named_actor(line, text.split())),
    ),
    Command("set", "[ACTOR] FIELD VALUE", "Set a stat, drive or need", _set, _fields),
    Command("teleport", "[ACTOR] [X Y]", "Move an actor, to the cursor by default", _teleport),
    Command(
        "rule",
        "NAME VALUE",
        "Change a rule, or a setting such as mobs.witch.kite_budget",
        _rule,
        _settings,
    ),
    Command("pvp", "[ZONE] on|off", "Switch a zone's PvP", _pvp, _zones),
    Command(
        "drop",
        "[ACTOR]",
        "Drop a goal stack, so that the brain decides again",
        lambda line, text: Change("drop", named_actor(line, text.split())),
    ),
    Command(
        "roll",
        "[ACTOR] PURPOSE VALUE",
        "Fix the next roll with that purpose",
        _roll,
        lambda line, before: _purposes(line.session, line.session.head.selected),
    ),
    Command("changes", "", "List the settings that differ from the file", _changes),
)
COMMANDS = tuple(replace(command, needs=Capability.FORK) for command in _COMMANDS)
