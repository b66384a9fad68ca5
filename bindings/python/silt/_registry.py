"""Finding solvers: by name, by path, or as Python objects."""

import os
from collections.abc import Iterable
from contextlib import closing
from typing import TypeAlias

from ._calls import call
from ._library import CData, StrPath, decode, encode, lib, rows
from ._solver import Solver
from ._solver_info import SolverInfo, describe_solver
from ._structs import Converter

SolverLike: TypeAlias = StrPath | Solver
Paths: TypeAlias = StrPath | Iterable[StrPath]


class Registry:
    def __init__(self, plugin_path: Paths) -> None:
        folders = [plugin_path] if isinstance(plugin_path, str | os.PathLike) else plugin_path
        converter = Converter()
        strings = converter.strings("plugin_path", [os.fspath(folder) for folder in folders])
        self.pointer = call(lib.silt_registry_create, strings, len(strings))
        # Python lives long, and a plugin may be rebuilt while an older world has it.
        lib.silt_registry_watch(self.pointer)
        self.written_in_python: dict[Solver, CData] = {}
        self.named: dict[str, CData] = {}  # found before any on the search path

    def close(self) -> None:
        lib.silt_registry_destroy(self.pointer)

    def find(self, solver: SolverLike) -> CData:
        if isinstance(solver, Solver):
            if solver not in self.written_in_python:
                added = call(lib.silt_registry_add, self.pointer, solver._descriptor.desc)
                self.written_in_python[solver] = added
            return self.written_in_python[solver]
        if isinstance(solver, str) and not {".", os.sep} & set(solver):
            name = solver.lower()
            return self.named.get(name) or call(lib.silt_registry_find, self.pointer, encode(name))
        return call(lib.silt_registry_load, self.pointer, encode(solver))

    def add(self, solver: SolverLike) -> None:
        found = self.find(solver)
        self.named[decode(lib.silt_solver_name(found))] = found


def solvers(plugin_path: Paths = ()) -> list[str]:
    """The names of the solvers that a scene can use."""
    with closing(Registry(plugin_path)) as registry:
        return [decode(name) for name in rows(lib.silt_registry_name, registry.pointer)]


def describe(solver: SolverLike, plugin_path: Paths = ()) -> SolverInfo:
    """A solver's parameters, fields and figures. This needs no GPU."""
    with closing(Registry(plugin_path)) as registry:
        return describe_solver(registry.find(solver))
