"""The `mmos` command: its subcommands, and how each of them can end."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from mmos_tui.cli import (
    check,
    demo,
    diff,
    events,
    export,
    feed,
    fights,
    importing,
    options,
    replay,
    resume,
    run,
    state,
    stats,
    sweep,
    table,
    verify,
    watch,
    why,
    world,
)
from mmos_tui.cli.output import discard_output, prepare_output
from mmos_tui.cli.slow_imports import postpone_slow_imports
from mmos_tui.model.environment import set_own_default
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable_lines
from mmos_tui.model.version import VERSION

# Imports make no garbage, so looking for it less often than Python does speeds up the start. But
# a few dead objects can hold much memory, such as a decompressor's, so they must not wait long.
GC_THRESHOLDS = (3000, 50)


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        discard_output()
        raise typer.Exit() from None
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "mmos ran out of memory. Free some, or raise this process's limit, and try again."
    except OSError as error:
        discard_output()
        message = f"{error.filename or 'Cannot carry on'}: {error.strerror or error}."
    else:
        return
    print(printable_lines(message), file=sys.stderr)
    raise typer.Exit(2)


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _ending_cleanly():  # --help prints from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _ending_cleanly():
            return super().invoke(ctx)


app = typer.Typer(
    cls=_Commands,
    help="A terminal debugger for game agents. With no command, it opens a live demo world.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(watch.watch)
app.command()(replay.replay)
app.command()(resume.resume)
app.command(cls=feed.FeedCommand)(feed.feed)
app.command("import")(importing.import_feed)
app.command()(run.run)
app.command()(events.events)
app.command()(state.state)
app.command()(table.table)
app.command()(why.why)
app.command()(check.check)
app.command()(fights.fights)
app.command()(stats.stats)
app.command(cls=feed.FeedCommand)(verify.verify)
app.command()(diff.diff)
app.command()(sweep.sweep)
app.command()(export.export)
app.command()(demo.demo)
app.add_typer(world.app, name="world")


@app.callback(invoke_without_command=True)
def _bare(
    ctx: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"mmos {VERSION}")
        raise typer.Exit
    if ctx.invoked_subcommand is None:
        watch.watch()


def main() -> None:
    # numpy would start a thread for each core as it is imported, and none is ever used.
    set_own_default("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(*GC_THRESHOLDS)
    postpone_slow_imports()
    prepare_output()
    options.is_own_process = True
    app(prog_name="mmos")
