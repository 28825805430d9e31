"""`mmos watch`: the app on a live simulation."""

from pathlib import Path

from mmos_tui.cli import launch, options
from mmos_tui.cli.output import check_targets
from mmos_tui.export.origin import Origin


def watch(
    world: options.WorldName = "archipelago",
    seed: options.Seed = None,
    rule: options.RuleFlags = None,
    brain: options.BrainFile = None,
    record: options.RecordFile = None,
    force: options.Force = False,
    paused: launch.Paused = False,
    at: options.AtTime = None,
    select: launch.Select = None,
    speed: launch.Speed = None,
    break_on: launch.BreakFlags = None,
    director: launch.DirectorFlag = None,
    colors: launch.Colors = None,
    ascii_only: launch.Ascii = False,
    fps: launch.Fps = launch.DEFAULT_FPS,
) -> None:
    """Open the debugger on a live simulation."""
    from mmos_tui.history.format.segment import Segment
    from mmos_tui.history.saved_runs import RunFolder
    from mmos_tui.sources.live.brains import check_params
    from mmos_tui.sources.live.reloading import Reloader
    from mmos_tui.sources.opening import live_session
    from mmos_tui.world.file.load import parse_rule, shipped_worlds

    loaded = options.read_world(world, rule)
    dice, user_brain = options.read_seed(seed, loaded), options.read_brain(brain)
    start = launch.Start.read(at, select, speed, break_on, director=director, paused=paused)
    check_params(loaded, user_brain)
    if select or break_on:
        start.rehearse(live_session(loaded, dice, user_brain))
    launch.need_terminal()

    path = shipped_worlds().get(world, Path(world))
    if record:
        check_targets({"--record": record}, filter(None, [path, brain]), force)
    file = Segment.create(record, force) if record else None
    session = live_session(loaded, dice, user_brain, RunFolder.create(made_from=path), file)
    session.save()  # makes its files, or says why not before the app opens
    Reloader(session, path, dict(map(parse_rule, rule or ())))
    start.apply(session)
    if not (paused or at or session.fault):
        session.run()
    origin = Origin(world, tuple(rule or ()), brain=brain)
    has_chosen_a_moment = bool(paused or at or select or break_on)
    launch.run_app(session, ascii_only, fps, colors, origin, welcome=not has_chosen_a_moment)
