"""Hands scenes, and parts of them, to silt's own reader. So their keys are those of a file."""

import json
import numbers
import os
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from ._calls import RAISED, callback
from ._library import CData, StrPath, decode, defaults, ffi, lib
from ._mesh import Mesh
from ._registry import Registry
from ._solver import Solver
from ._structs import Converter, members, mismatch


def abort(_: CData, __: CData, error: CData) -> None:
    error.message = RAISED


class SceneReader:
    """A silt_scene_desc. Objects that JSON cannot hold get a name there, which a hook resolves."""

    def __init__(self, registry: Registry, device: CData) -> None:
        self._registry = registry
        self._converter = Converter()
        self._solvers = solvers = dict(registry.named)
        self._meshes: dict[str, Mesh] = {}
        meshes = self._meshes

        def find_solver(_: CData, name: CData, error: CData) -> CData:
            error.code = lib.SILT_OK
            return solvers.get(decode(name), ffi.NULL)

        def load_mesh(_: CData, path: CData, error: CData) -> CData:
            mesh = meshes.get(decode(path))
            return mesh._create(error) if mesh else lib.silt_mesh_load(path, error)

        self.desc = defaults("scene")
        self.desc.device = device
        for hook in (find_solver, load_mesh):
            ctype = members(ffi.typeof(self.desc))[hook.__name__]
            setattr(self.desc, hook.__name__, self._converter.keep(callback(ctype, hook, abort)))

    def use(self, scene: StrPath | Mapping[str, Any]) -> None:
        if isinstance(scene, Mapping):
            self.desc.text = self._converter.string("a scene", self._to_json("", scene))
            self.desc.allow_empty = True
        elif isinstance(scene, str | os.PathLike):
            self.desc.path = self._converter.string("a path", os.fspath(scene))
        else:
            raise mismatch("a scene", "a path or a dict", scene)

    def override(self, overrides: Mapping[str, Any]) -> None:
        assignments = [f"{key}={self._to_json(key, value)}" for key, value in overrides.items()]
        self.desc.overrides = self._converter.strings("overrides", assignments)
        self.desc.override_count = len(assignments)

    def _to_json(self, place: str, value: object) -> str:
        return json.dumps(self._plain(place, value), ensure_ascii=False)

    def _plain(self, place: str, value: object) -> object:
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, Solver) or (
            isinstance(value, os.PathLike) and place.endswith(".solver")
        ):
            name = f"<solver {len(self._solvers)}>"
            self._solvers[name] = self._registry.find(value)
            return name
        if isinstance(value, Mesh):
            name = f"<mesh {len(self._meshes)}>"
            self._meshes[name] = value
            return name
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Fraction) and place == "fps":
            return str(value)
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, numbers.Real):
            return float(value)
        prefix = f"{place}." if place else ""
        if isinstance(value, Mapping):
            return {
                "file" if isinstance(item, Mesh) else str(key): self._plain(f"{prefix}{key}", item)
                for key, item in value.items()
            }
        if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
            return [self._plain(f"{prefix}{index}", item) for index, item in enumerate(value)]
        raise mismatch(place, "a number, a string, a list or a dict", value)
