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


@contextmanager
def database(megabytes: int, cure: str) -> Iterator[tuple["DuckDBPyConnection", Path]]:
    """A connection that downloads nothing, and a folder for it. Its errors become InputErrors."""
    import duckdb

    with TemporaryDirectory(prefix="mmos-") as folder:
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "memory_limit": f"{megabytes}MB",
            "temp_directory": f"{folder}/spill",
            "threads": 1,
        }
        try:
            with duckdb.connect(config=settings) as connection:
                connection.execute("set enable_progress_bar = false")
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
