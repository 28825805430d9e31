"""DuckDB, which reads tables and sorts what may not fit in memory."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from mmos_tui.model.errors import InputError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_BATCH_ROWS = 2048


def connect(folder: Path, **settings: Any) -> "DuckDBPyConnection":
    """A quiet connection that uses one core, downloads nothing, and spills into that folder."""
    import duckdb

    usual: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "temp_directory": str(folder / "spill"),
        "threads": 1,
    }
    return duckdb.connect(config=usual | settings).execute("set enable_progress_bar = false")


@contextmanager
def database(megabytes: int, cure: str) -> Iterator[tuple["DuckDBPyConnection", Path]]:
    """A connection, and a temporary folder for it. Its errors become InputErrors."""
    import duckdb

    with TemporaryDirectory(prefix="mmos-") as folder:
        try:
            with connect(Path(folder), memory_limit=f"{megabytes}MB") as connection:
                yield connection, Path(folder)
        except duckdb.Error as error:
            # The rest of its message is advice on SQL.
            words = re.split(r"Possible |The search space|LINE \d|\n\n|Try ", str(error))[0]
            words = re.sub(
                rf"""^[\w ]+ Error: |( in)?( file)? ?["']?{re.escape(folder)}/\w+["']?""", "", words
            )
            raise InputError(f"{' '.join(words.split())[:300].rstrip('.')}. {cure}") from None


def rows_of(result: "DuckDBPyConnection") -> Iterator[tuple[Any, ...]]:
    while rows := result.fetchmany(_BATCH_ROWS):
        yield from rows
