"""Gives each load of a brain its own copy of the modules that the user wrote beside it."""

import ast
import io
import linecache
import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source, resolve_name, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

BRAIN_MODULE = "mmos_brain"

_INSTALLED = ("site-packages", "dist-packages")
_NEVER_OWN = frozenset({*sys.stdlib_module_names, "mmos_tui", "__main__"})
_ONE_BRAIN_AT_A_TIME = threading.RLock()  # a process has only one `sys.modules`


class SourceFile(NamedTuple):
    """A module's file, as it was when it was first read."""

    path: str
    text: str

    def pin(self) -> None:
        """Have tracebacks and pdb show this text, whatever the file has become."""
        # With no time of modification, linecache never checks the entry against the file.
        lines = io.StringIO(self.text).readlines()  # splitlines would also break at a form feed
        linecache.cache[self.path] = len(self.text), None, lines, self.path


class OwnModules(MetaPathFinder, Loader):
    """The modules in a brain's folder, and in any folder that the brain adds to `sys.path`.

    Python knows them only inside `importable`, so two brains never share one. The standard
    library and installed packages are shared, and win over a file of the same name.
    """

    def __init__(self, folder: Path, sources: Mapping[str, SourceFile] | None = None) -> None:
        """`sources` stand in for the disk, for a brain that was first loaded somewhere else."""
        self.sources = dict(sources or {})
        self._folders = [str(folder)]
        self._path_before = sys.path[:]
        self._loaded: dict[str, ModuleType] = {}
        self._names = {BRAIN_MODULE, *self.sources}
        # The program that runs mmos may have imported some of them for itself.
        beside = {entry.stem for entry in folder.glob("*")}
        imported = [name for name in list(sys.modules) if name.partition(".")[0] in beside]
        self._names |= {name for name in imported if self._locate(name.partition(".")[0])}
        sys.path_importer_cache.pop(str(folder), None)  # its listing may lack a new file

    @contextmanager
    def importable(self) -> Iterator[None]:
        with _ONE_BRAIN_AT_A_TIME:
            others = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
            sys.modules.update(self._loaded)
            sys.meta_path.insert(0, self)
            self._path_before = sys.path[:]
            try:
                yield
            finally:
                if sys.path != self._path_before:
                    self._folders = self._own_folders()
                    sys.path[:] = [
                        entry
                        for entry in sys.path
                        if entry in self._path_before or _is_installed(entry)
                    ]
                sys.meta_path.remove(self)
                self._loaded = {n: sys.modules.pop(n) for n in self._names if n in sys.modules}
                sys.modules.update(others)

    def run(self, source: SourceFile, module: ModuleType) -> None:
        # Never from a .pyc file, which misses an edit of the same length within one second.
        source.pin()
        exec(compile(source.text, source.path, "exec", dont_inherit=True), vars(module))

    def read_ahead(self, text: str) -> None:
        """Read what this code and its modules import inside functions, which may run much later."""
        waiting, done = [(text, "")], set()
        while waiting:
            for name in _imported_by(*waiting.pop()):
                with suppress(OSError, SyntaxError, UnicodeError):  # the import will report it
                    if name not in done and (spec := self._locate(name)) and spec.loader is self:
                        done.add(name)
                        waiting.append((self._read(spec).text, spec.parent or ""))

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if spec := self._locate(name):
            self._names.add(name)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        self.run(self._read(module.__spec__), module)

    def _read(self, spec: ModuleSpec) -> SourceFile:
        if spec.name not in self.sources:
            path = Path(spec.origin or "")
            self.sources[spec.name] = SourceFile(str(path), decode_source(path.read_bytes()))
        return self.sources[spec.name]

    def _locate(self, name: str) -> ModuleSpec | None:
        parent, _, last = name.rpartition(".")
        if name in self.sources:
            file = self.sources[name].path
            inside = [str(Path(file).parent)] if file.endswith("__init__.py") else None
            return spec_from_file_location(
                name, file, loader=self, submodule_search_locations=inside
            )
        if parent:
            package = self._locate(parent)
            folders = list(package.submodule_search_locations or ()) if package else []
        elif name in _NEVER_OWN:
            return None
        else:
            folders = self._own_folders()
        found = PathFinder.find_spec(last, folders)
        if found and not parent:
            # As in Python's own search, a bare folder yields to a real module anywhere.
            rivals = list(filter(_is_installed, sys.path)) if found.loader else sys.path
            if (rival := PathFinder.find_spec(name, rivals)) and rival.loader:
                return None
        if found is None or found.loader is None:
            if found is None and not any(known.startswith(f"{name}.") for known in self.sources):
                return None
            bare = ModuleSpec(name, None, is_package=True)
            bare.submodule_search_locations = [str(Path(folder, last)) for folder in folders]
            return bare
        return spec_from_file_location(
            name,
            found.origin,
            loader=self if isinstance(found.loader, SourceFileLoader) else None,
            submodule_search_locations=found.submodule_search_locations,
        )

    def _own_folders(self) -> list[str]:
        added = [e for e in sys.path if e not in self._path_before and not _is_installed(e)]
        return list(dict.fromkeys([*map(os.path.abspath, added), *self._folders]))


def _is_installed(folder: str) -> bool:
    return Path(folder).name in _INSTALLED


def _imported_by(text: str, package: str) -> Iterator[str]:
    """Each name in its import statements that may be a module, after the packages above it."""
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError):
        return
    for node in nodes:
        names = [alias.name for alias in getattr(node, "names", ()) if isinstance(alias, ast.alias)]
        if isinstance(node, ast.ImportFrom):
            try:
                base = resolve_name("." * node.level + (node.module or ""), package)
            except ImportError:
                continue
            names = [f"{base}.{name}" for name in names]
        for name in names:
            parts = name.split(".")
            yield from (".".join(parts[:count]) for count in range(1, len(parts) + 1))
