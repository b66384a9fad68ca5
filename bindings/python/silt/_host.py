"""What a solver's Python functions are given. Each stands for a struct of silt/plugin.h."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cast, conform, copy_of, view_of
from ._errors import InputError, StateError, unknown
from ._library import CData, encode, ffi
from ._mesh import table_of
from ._structs import Converter, Vector, members, to_python
from ._tables import Reduction


class Borrowed:
    """A struct that is valid during one call. Its members, and its functions, are attributes."""

    __slots__ = ("_converter", "_pointer", "_thread")

    def __init__(self, pointer: CData, dimensions: int) -> None:
        self._pointer = pointer
        self._converter = Converter(dimensions)
        self._thread: int | None = threading.get_ident()

    def _struct(self) -> CData:
        if self._thread != threading.get_ident():
            kind = type(self).__name__.lower()
            raise StateError(f"a {kind} can be used only in the call that was given it")
        return self._pointer

    def _expire(self) -> None:
        self._thread = None

    def _member(self, name: str) -> Any:
        ctype = None if name[0] == "_" else members(ffi.typeof(self._pointer)).get(name)
        if ctype is None:
            raise AttributeError(f"a {type(self).__name__.lower()} has no {name!r}")
        if ctype.kind != "function":
            return to_python(getattr(self._struct(), name))

        types = ctype.args[1:]

        def service(*arguments: object) -> object:
            if len(arguments) != len(types):
                raise TypeError(f"{name} takes {len(types)} arguments, not {len(arguments)}")
            converted = [
                self._converter.convert(wanted, f"an argument of {name}", argument)
                for wanted, argument in zip(types, arguments, strict=True)
            ]
            struct = self._struct()
            return getattr(struct, name)(struct, *converted)

        return service

    if not TYPE_CHECKING:  # so that a type checker knows only the names that are declared
        __getattr__ = _member


class Host(Borrowed):
    """The group as the frame begins, and the engine's services. See `silt_host`."""

    __slots__ = ()

    dimensions: int
    gravity: Vector
    frame_time: float
    steps: int
    count: int
    min_radius: float
    max_radius: float
    min_mass: float
    max_mass: float
    max_speed: float
    mass: float
    energy: float
    min_position: Vector
    max_position: Vector
    domain_min: Vector
    domain_max: Vector
    closed: tuple[bool, ...]
    dt: float
    substep: int
    substeps: int
    undisturbed: bool
    driven: bool
    body_pressure: float
    births: int
    changed: bool
    wind_speed: float
    kinetic_energy: float
    coupled_mass: float

    param: Callable[[str], float]
    derive: Callable[[str, float | Sequence[float]], None]
    reduce: Callable[[str, Reduction], float]
    sort: Callable[[], None]
    run: Callable[[str], None]
    fail: Callable[[str], None]
    build_lattice: Callable[[], None]
    run_level: Callable[[str, int], None]
    discard: Callable[[str], None]
    spawn: Callable[[str, float], None]

    def vector_param(self, name: str) -> Vector:
        value = ffi.new("double[3]")
        host = self._struct()
        host.vector_param(host, encode(name), value)
        return tuple(value)


class Plan(Borrowed):
    """What `plan` decides for a frame, by setting these. See `silt_plan`."""

    substeps: float
    reach: float
    reach_slope: float
    spacing: float
    levels: int

    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            if name in Borrowed.__slots__:
                super().__setattr__(name, value)
            else:
                self._member(name)
                self._converter.assign(self._struct(), name, value)


class Peer(Borrowed):
    """The other group of a pair that touch, as the frame begins. See `silt_peer`."""

    __slots__ = ()

    count: int
    name: str
    solver: str
    min_radius: float
    max_radius: float
    min_mass: float
    max_mass: float
    max_speed: float
    mass: float
    friction: float
    restitution: float
    immersed: bool
    reach: float

    param: Callable[[str], float]


@dataclass(frozen=True)
class WeldedMesh:
    """A copy of a `silt_welded_mesh`. In 2D a face is an edge, with its end repeated."""

    points: Array  # (n, 3)
    faces: Array  # (m, 3)
    uvs: Array | None  # (m, 3, 2)


@dataclass
class Schema:
    """What a batch needs to know of its solver's tables."""

    types: dict[str, str]  # of the particles' fields, and of the elements'
    sets: dict[str, str]  # that each field of the elements is in
    corners: dict[str, int]  # of each set of elements
    drawn_triangles: str | None = None


class Batch(Borrowed):
    """New particles and elements, whose fields are arrays to read, change or assign.

    See `silt_batch`.
    """

    __slots__ = ("_arrays", "_counts", "_resizable", "_schema")

    count: int
    radius: float
    random: Callable[[float, float], float]
    refuse: Callable[[str], None]

    def __init__(self, pointer: CData, dimensions: int, schema: Schema, resizable: bool) -> None:
        super().__init__(pointer, dimensions)
        self._schema, self._resizable = schema, resizable
        self._counts: dict[str, int] = {}  # of the elements that each set has been given
        self._arrays: dict[str, Array] = {}  # copies, since the function may keep one

    def _in_c(self, name: str) -> Array:
        types, owner = self._schema.types, self._schema.sets.get(name)
        if name not in types:
            raise unknown("field", name, types)
        batch = self._struct()
        count = batch.count if owner is None else self._count_of(owner)
        data = (batch.field if owner is None else batch.element_field)(batch, encode(name))
        return view_of(data, types[name], count if data else 0, self._converter.dimensions)

    def _count_of(self, elements: str) -> int:
        if elements not in self._counts:
            raise StateError(f"call elements({elements!r}, corners) first")
        return self._counts[elements]

    def _store(self) -> None:
        for name, array in self._arrays.items():
            if len(target := self._in_c(name)):
                target[...] = array

    def resize(self, count: int) -> None:
        """In `generate`: starts again with this many."""
        if not self._resizable:
            raise StateError("a batch can be resized only in generate")
        self._member("resize")(count)
        self._arrays.clear()
        self._counts.clear()

    def elements(self, name: str, corners: ArrayLike) -> None:
        """Gives a set its elements: a row of new particles' indices for each."""
        if name not in self._schema.corners:
            raise unknown("set of elements", name, self._schema.corners)
        rows = table_of(f"the corners of {name}", corners, np.uint32, self._schema.corners[name])
        if data := self._member("elements")(name, len(rows)):
            view_of(data, "words", len(rows), 3)[:, : rows.shape[1]] = rows
        self._counts[name] = len(rows)
        for field in [field for field in self._arrays if self._schema.sets.get(field) == name]:
            del self._arrays[field]

    def texture_coordinates(self, uvs: ArrayLike) -> None:
        """Places the drawn triangles in the image: u and v at each corner of each, (n, 3, 2)."""
        if self._schema.drawn_triangles is None:
            raise InputError("texture coordinates need a drawn set of triangles")
        count, values = self._count_of(self._schema.drawn_triangles), cast("uvs", uvs, np.float32)
        if values.shape != (count, 3, 2):
            raise InputError(f"uvs must have the shape {(count, 3, 2)}, not {values.shape}")
        for corner, axis in np.ndindex(3, 2):
            if data := self._member("texture_coordinates")(corner, axis):
                view_of(data, "float", count, 3)[:] = values[:, corner, axis]

    @property
    def mesh(self) -> WeldedMesh:
        """That of a generator with the flag `takes_mesh`."""
        mesh = self._struct().mesh
        if not mesh:
            raise StateError("only a generator with the flag takes_mesh has a mesh")
        return WeldedMesh(
            copy_of(mesh.points, np.float32, mesh.point_count, 3),
            copy_of(mesh.faces, np.uint32, mesh.face_count, 3),
            copy_of(mesh.uvs, np.float32, mesh.face_count, 3, 2) if mesh.uvs else None,
        )

    def field(self, name: str) -> Array:
        self._struct()
        if name not in self._arrays:
            self._arrays[name] = self._in_c(name).copy()
        return self._arrays[name]

    __getitem__ = field

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        array = self.field(name)
        array[...] = conform(
            name, values, self._schema.types[name], len(array), self._converter.dimensions
        )
