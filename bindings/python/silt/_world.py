"""Worlds."""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from ._animation import Animated, Target
from ._arrays import Array
from ._calls import call, relayed_warnings
from ._errors import InputError
from ._group import Group
from ._handles import ByName, Handle
from ._library import StrPath, decode, encode, ffi, lib
from ._outputs import Outputs, cells_of, check_replaceable, exr_passes, read_table
from ._picture import LAYERS, Picture, draw, draw_layers, set_environment
from ._probe import Probe
from ._registry import Paths, SolverLike
from ._scenery import Collider, Force
from ._session import Session
from ._structs import Vector, mismatch, real, whole
from ._timeline import MAX_FRAME, Timeline

Backend: TypeAlias = Literal["auto", "compute", "fragment"]
Scene: TypeAlias = StrPath | Mapping[str, Any]
H = TypeVar("H", bound=Handle)


@dataclass(frozen=True)
class DeviceInfo:
    renderer: str
    vendor: str
    version: str
    backend: str
    software: bool
    max_particles: int  # in one group


def with_progress_bar(frames: range) -> Iterable[int]:
    from tqdm import tqdm  # which takes as long to import as the rest of silt

    bar: Iterable[int] = tqdm(frames, unit="frame")
    return bar


class World(Animated):
    """A domain with groups of particles and scenery, on a GL context of its own.

    `World(dimensions=2, ...)` is an empty one, from the top-level keys of a scene. `load` describes
    the other arguments. Use a world on the thread that made it.
    """

    __slots__ = ("__weakref__", "_session")

    def __init__(
        self,
        scene: Scene | None = None,
        /,
        *,
        overrides: Mapping[str, Any] | None = None,
        solvers: Iterable[SolverLike] = (),
        plugin_path: Paths = (),
        allow_plugin: bool = False,
        count: int | None = None,
        backend: Backend = "auto",
        device: int | None = None,
        gles: bool = False,
        **keys: Any,
    ) -> None:
        if not isinstance(overrides, Mapping | None):
            raise mismatch("overrides", "a dict", overrides)
        if scene is None:
            scene, keys = keys, {}
        self._session = Session(plugin_path, solvers)
        try:
            self._session.open(backend, device, gles)
            self._session.load(scene, {**keys, **(overrides or {})}, allow_plugin, count)
        except BaseException:
            self._session.resources.close()
            raise

    def close(self) -> None:
        """Frees the GPU's memory. Arrays that were read from the world stay valid."""
        if not self.closed:
            self._session.resources.check()
            self._session.resources.close()

    @property
    def closed(self) -> bool:
        return self._session.resources.closed

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a world cannot be pickled or copied; use its save and restore")

    def __repr__(self) -> str:
        if not self._session.resources.is_usable():
            return "<silt.World, closed>" if self.closed else "<silt.World, in use elsewhere>"
        return f"<silt.World at frame {self.frame}, with the groups {list(self.groups)}>"

    def _repr_png_(self) -> bytes | None:
        return self.draw()._repr_png_() if self._session.resources.is_usable() else None

    # What it is

    @property
    def frame(self) -> int:
        """How many frames it has stepped."""
        return int(lib.silt_world_frame(self._session.world))

    @property
    def time(self) -> float:
        return float(lib.silt_world_time(self._session.world))

    @property
    def dimensions(self) -> int:
        return self._session.dimensions

    @property
    def fps(self) -> float:
        return self._session.fps

    @property
    def frames(self) -> int:
        """The length of its scene."""
        return self._session.frames

    @property
    def domain(self) -> tuple[Vector, Vector]:
        """The least corner and the greatest."""
        desc = lib.silt_world_get_desc(self._session.world)
        return tuple(desc.min), tuple(desc.max)

    @property
    def gravity(self) -> Vector:
        return tuple(lib.silt_world_get_desc(self._session.world).gravity)

    @property
    def device(self) -> DeviceInfo:
        self._session.resources.check()
        info = lib.silt_device_get_info(self._session.device)
        names = (info.renderer, info.vendor, info.version, info.backend_name)
        renderer, vendor, version, backend = map(decode, names)
        return DeviceInfo(renderer, vendor, version, backend, info.software, info.max_particles)

    # What is in it

    @property
    def groups(self) -> Mapping[str, Group]:
        return ByName(self._session, Group, lib.silt_world_group)

    @property
    def colliders(self) -> Mapping[str, Collider]:
        return ByName(self._session, Collider, lib.silt_world_collider)

    @property
    def forces(self) -> Mapping[str, Force]:
        return ByName(self._session, Force, lib.silt_world_force)

    @property
    def probes(self) -> Mapping[str, Probe]:
        return ByName(self._session, Probe, lib.silt_world_probe)

    def _add(self, section: str, present: Mapping[str, H], name: str | None, keys: object) -> H:
        if not isinstance(name, str | None):
            raise mismatch("a name", "a string", name)
        if name in present:
            raise InputError(f"{section}.{name}: there is already one of this name")
        self._session.extend({section: [keys] if name is None else {name: keys}})
        return present[list(present)[-1]]

    def add_group(self, name: str, solver: SolverLike, **keys: Any) -> Group:
        """Adds a group, with the keys that it has in a scene."""
        return self._add("groups", self.groups, name, {"solver": solver} | keys)

    def add_collider(self, name: str | None = None, *, shape: str, **keys: Any) -> Collider:
        """Adds a collider, with the keys that it has in a scene, or a `mesh` for a `file`."""
        return self._add("colliders", self.colliders, name, {"shape": shape} | keys)

    def add_force(self, name: str | None = None, *, type: str, **keys: Any) -> Force:
        """Adds a force, with the keys that it has in a scene."""
        return self._add("forces", self.forces, name, {"type": type} | keys)

    def add_probe(self, name: str | None = None, *, type: str, **keys: Any) -> Probe:
        """Adds a probe, with the keys that it has in a scene."""
        return self._add("probes", self.probes, name, {"type": type} | keys)

    def _target(self, key: str) -> Target:
        return Target(lib.silt_world_animate, self._session.world)

    # Going on

    def step(self, frames: int = 1, *, seconds: float | None = None) -> None:
        """Advances by whole frames, each `1 / fps` long unless `seconds` is given.

        It returns while the GPU is still working. So a fault in the last frame is raised by the
        next call that looks at the particles.
        """
        session = self._session
        session.resources.check()
        length = 1 / session.fps if seconds is None else real("seconds", seconds)
        for _ in range(whole("frames", frames, 0, MAX_FRAME)):
            session.advance(lib.silt_world_step, session.world, length)

    def create_timeline(self, mebibytes: float = lib.SILT_TIMELINE_MIB) -> Timeline:
        """A way back and forth among its frames from this one on. It ends any earlier timeline."""
        return Timeline(self._session, mebibytes)

    def set_period(self, seconds: float, start: float = 0) -> None:
        """Makes births, turbulence and gusts repeat, or with 0 no longer.

        In every period, emitters do what they would do in the one that begins at `start`.
        """
        period, began = real("seconds", seconds), real("start", start)
        call(lib.silt_world_set_period, self._session.world, period, began)

    def repeats_from(self) -> float:
        """The time from which its particles repeat. If they never will, it raises the reason."""
        time = ffi.new("double *")
        call(lib.silt_world_repeats_from, self._session.world, time)
        return float(time[0])

    def wait(self) -> None:
        """Waits for the GPU to finish the last frame, and raises any fault in it."""
        for group in self.groups.values():
            group.stats()

    def run(
        self,
        frames: int | range | None = None,
        *,
        stats: StrPath | None = None,
        export: StrPath | None = None,
        on_frame: Callable[["World"], object] | None = None,
        force: bool = False,
        progress: bool = False,
    ) -> dict[str, Array]:
        """Steps through the frames as `record` does, and returns the columns of `--stats`."""
        span = self._span(frames)
        with tempfile.TemporaryDirectory() as folder:
            with Outputs(self._session, span, force) as outputs:
                outputs.plan_stats(table := Path(folder, "stats.csv"))
                self._play(outputs, span, stats, export, on_frame, progress)
            return read_table(table)

    def stats(self) -> dict[str, float]:
        """The row of `--stats` for the present frame."""
        return {name: column.item() for name, column in self.run(1).items()}

    def record(
        self,
        output: StrPath,
        frames: int | range | None = None,
        *,
        sheet: tuple[int, int] | None = None,
        format: Literal["png", "exr"] | None = None,
        passes: Iterable[str] = (),
        stats: StrPath | None = None,
        export: StrPath | None = None,
        on_frame: Callable[["World"], object] | None = None,
        force: bool = False,
        progress: bool = True,
        **view: Any,
    ) -> None:
        """Writes pictures, as `silt record` does: to a directory, a video or a .png `sheet`.

        `frames` is how many, from the present one, or a range of their numbers. Without it, they
        go to the end of the scene. `on_frame` is called before each step, to change the world.
        Files that exist are replaced only with `force`. A directory may have the `format` "exr",
        which `passes` implies. Other keys are those of `draw`.
        """
        span = self._span(cells_of(sheet) if sheet is not None and frames is None else frames)
        exr = exr_passes(format, passes)
        with Outputs(self._session, span, force) as outputs:
            if sheet is not None or lib.silt_is_video(encode(output)):
                if exr is not None:
                    raise InputError("EXR frames go in a directory, and not a sheet or a video")
                outputs.plan_clip(output, sheet, view)
            else:
                outputs.plan_sequence(output, exr, view)
            self._play(outputs, span, stats, export, on_frame, progress)

    def _span(self, frames: int | range | None) -> range:
        now = self.frame
        if frames is None:
            if now >= self.frames:
                raise InputError(f"the scene's {self.frames} frames are over; say how many more")
            return range(now, self.frames)
        if not isinstance(frames, range):
            return range(now, now + whole("frames", frames, 1, MAX_FRAME - now))
        if not frames or frames.step < 0 or frames[0] < now or frames[-1] > MAX_FRAME:
            raise InputError(f"frames must go forward from the present one, {now}, unlike {frames}")
        return frames

    def _play(
        self,
        outputs: Outputs,
        span: range,
        stats: StrPath | None,
        export: StrPath | None,
        on_frame: Callable[["World"], object] | None,
        progress: bool,
    ) -> None:
        if stats is not None:
            outputs.plan_stats(stats)
        if export is not None:
            outputs.plan_export(export)
        outputs.open()
        start = self.frame
        frames = range(start, span[-1] + 1)
        try:
            for frame in with_progress_bar(frames) if progress else frames:
                if frame > start:
                    if on_frame:
                        on_frame(self)
                    if self.frame != frame - 1:
                        raise InputError("on_frame must not step or restore the world")
                    self.step()
                if frame in span:
                    outputs.write(frame)
            self.wait()
        except KeyboardInterrupt:
            outputs.finish()  # a video keeps the frames that it has
            raise
        outputs.finish()

    def reload(self) -> int:
        """Takes up plugins that were rebuilt, or whose GLSL was edited, and counts their groups."""
        total, count = 0, ffi.new("size_t *")
        for group in self.groups.values():
            group._notes.pop("solver", None)
        for _ in range(2):  # a file must look the same twice running
            call(lib.silt_world_reload, self._session.world, count)
            total += count[0]
        return total

    # What comes out

    def draw(self, **view: Any) -> Picture:
        """A picture, as a (height, width, 4) array of bytes.

        It takes changes to the scene's `size`, `supersample`, `background`, `transparent`, `floor`,
        `light`, `shadows`, `camera`, `exposure`, `tonemap`, `bloom` and `shutter`, and to the
        `exposure`, `rotation` and `visible` of its `environment`.
        """
        return draw(self._session, view)

    def draw_layers(self, *names: str, **view: Any) -> dict[str, Array]:
        """What a compositor needs of a picture, as arrays with the top row first.

        They are those named, or else all of "color" (linear and premultiplied), "depth", "normal",
        "motion", "id" and "object". Other keys are those of `draw`.
        """
        return draw_layers(self._session, names or LAYERS, view)

    def set_environment(self, image: ArrayLike | StrPath | None) -> None:
        """Lights a 3D world by an image of all directions: a file, or linear (height, width, 3).

        None takes it away.
        """
        set_environment(self._session, image)

    def export(self, path: StrPath) -> None:
        """Writes the particles as .csv, .ply or .vtk, surfaces as .obj, or both as .usda."""
        check_replaceable(self._session, path, True)
        call(lib.silt_export, self._session.world, encode(path))

    def save(self) -> bytes:
        """All that stepping changes, to give to `restore`."""
        size = ffi.new("size_t *")
        data = call(lib.silt_world_save, self._session.world, size)
        with self._session.resources.holding(data, lib.silt_free):
            return bytes(ffi.buffer(data, size[0]))

    def restore(self, state: bytes) -> None:
        """Goes back, or on, to a state of a world with the same groups, emitters and colliders."""
        data = ffi.from_buffer(state)
        with relayed_warnings() as warn:
            call(lib.silt_world_restore, self._session.world, data, len(data), warn, ffi.NULL)

    def save_checkpoint(self, path: StrPath) -> None:
        """Writes the state to a file, which `silt run --resume` reads too."""
        check_replaceable(self._session, path, True)
        call(lib.silt_checkpoint_write, self._session.world, encode(path))

    def load_checkpoint(self, path: StrPath) -> None:
        with relayed_warnings() as warn:
            call(lib.silt_checkpoint_read, self._session.world, encode(path), warn, ffi.NULL)


def load(
    scene: Scene,
    /,
    overrides: Mapping[str, Any] | None = None,
    *,
    solvers: Iterable[SolverLike] = (),
    plugin_path: Paths = (),
    allow_plugin: bool = False,
    count: int | None = None,
    backend: Backend = "auto",
    device: int | None = None,
    gles: bool = False,
    **keys: Any,
) -> World:
    """A world at frame 0, from the path of a scene or a dict with the same keys.

    `overrides` maps dotted keys to values, as `--set` does, and `keys` replace top-level ones.
    `solvers` are Solvers or paths of plugins, which the scene can then name. The other arguments
    are the command's options of the same names.
    """
    return World(
        scene,
        overrides=overrides,
        solvers=solvers,
        plugin_path=plugin_path,
        allow_plugin=allow_plugin,
        count=count,
        backend=backend,
        device=device,
        gles=gles,
        **keys,
    )
