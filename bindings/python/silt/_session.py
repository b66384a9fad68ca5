"""The C side of one world, which the world, its groups and its scenery share."""

import os
import threading
from collections.abc import Iterable, Mapping
from typing import Any
from weakref import WeakValueDictionary

from ._calls import call, interrupt_deferred, relayed_warnings, warn
from ._errors import InputError, StateError
from ._library import CData, StrPath, decode, defaults, lib, rows
from ._lifetime import Resources, refuse_in_callback
from ._registry import Paths, Registry, SolverLike
from ._scene import SceneReader
from ._solver import Solver
from ._structs import Converter

# The EGL loader and Assimp each allow one thread at a time.
loading = threading.RLock()
# The process that first used OpenGL. A fork has its drivers' state, but not their threads.
gl_process: list[int] = []


def open_device(backend: str, index: int | None, gles: bool) -> CData:
    desc = defaults("device")
    Converter().fill(desc, {"backend": backend, "index": index})
    desc.flags = lib.SILT_DEVICE_GLES if gles else 0
    if gl_process and gl_process[0] != os.getpid():
        raise StateError(
            "this process was forked from one that had used OpenGL, which does not survive that; "
            "start it with multiprocessing.get_context('spawn')"
        )
    gl_process[:] = [os.getpid()]
    with loading:
        return call(lib.silt_device_create, desc)


class Session:
    def __init__(self, plugin_path: Paths, solvers: Iterable[SolverLike]) -> None:
        refuse_in_callback()
        self.resources = Resources(self)
        self.registry = Registry(plugin_path)
        self.resources.hold(self.registry.pointer, lib.silt_registry_destroy)
        for solver in [solvers] if isinstance(solvers, str | os.PathLike | Solver) else solvers:
            self.registry.add(solver)
        # The one Python object for each C object, and what is known of that beyond what C says.
        # There is no cycle, so the GPU's memory is freed as soon as the last reference goes.
        self.handles: WeakValueDictionary[CData, Any] = WeakValueDictionary()
        self.notes: dict[CData, dict[str, Any]] = {}
        self.device: CData = None
        self.scene: CData = None
        self.timeline: CData = None
        self._world: CData = None

    @property
    def world(self) -> CData:
        self.resources.check()
        return self._world

    def open(self, backend: str, index: int | None, gles: bool) -> None:
        hold = self.resources.hold
        self.device = hold(open_device(backend, index, gles), lib.silt_device_destroy)
        info = lib.silt_device_get_info(self.device)
        if info.fell_back:
            warn(f"falling back to the {decode(info.backend_name)} backend: {decode(info.reason)}")

    def load(
        self,
        scene: StrPath | Mapping[str, Any],
        overrides: Mapping[str, Any],
        allow_plugin: bool,
        count: int | None,
    ) -> None:
        hold = self.resources.hold
        reader = SceneReader(self.registry, self.device)
        reader.use(scene)
        reader.override(overrides)
        Converter().fill(reader.desc, {"allow_plugin": allow_plugin, "count": count})
        with relayed_warnings() as reader.desc.warn, loading:
            loaded = call(lib.silt_scene_load, reader.desc, self.registry.pointer)
            self.scene = hold(loaded, lib.silt_scene_destroy)
        info = lib.silt_scene_get_info(self.scene)
        if count and not info.bench.count:
            raise InputError("count cannot resize a scene that has no bench.count")
        self.dimensions: int = info.world.dimensions
        self.fps: float = info.fps
        self.frames: int = info.frames
        world = call(lib.silt_scene_create_world, self.scene, self.device)
        self._world = hold(world, lib.silt_world_destroy)

    def extend(self, more: Mapping[str, Any]) -> None:
        self.resources.check()
        reader = SceneReader(self.registry, self.device)
        reader.use(more)
        reader.desc.allow_plugin = True
        with relayed_warnings() as reader.desc.warn, loading:
            call(lib.silt_scene_extend, self.scene, self.world, reader.desc, self.registry.pointer)

    def advance(self, function: CData, *arguments: object) -> None:
        """Calls something that steps the world."""
        if self.registry.written_in_python:  # only then could Ctrl-C break a frame in two
            with interrupt_deferred():
                call(function, *arguments)
        else:
            call(function, *arguments)

    def inputs(self) -> list[str]:
        self.resources.check()
        return [decode(path) for path in rows(lib.silt_scene_input, self.scene)]
