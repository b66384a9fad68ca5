"""Groups: their particles, parameters and statistics."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ._animation import Animated, Target
from ._arrays import Array, cast, conform, copy_of, values_for, view_of
from ._calls import call
from ._errors import InputError, unknown
from ._handles import Handle, handles
from ._library import CData, decode, defaults, encode, ffi, lib, rows
from ._registry import SolverLike
from ._scenery import Emitter
from ._solver_info import (
    ParamInfo,
    ParamValue,
    SolverInfo,
    describe_solver,
    param_from_c,
    param_to_c,
)
from ._structs import Converter, Vector, flag, real, to_python

HIT = np.dtype(
    [("id", "u4"), ("collider", "u4"), ("position", "f4", 3), ("normal", "f4", 3), ("speed", "f4")]
)


@dataclass(frozen=True)
class Stats:
    """A group's totals and extremes."""

    count: int
    substeps: int  # of the last frame
    mass: float
    kinetic_energy: float
    potential_energy: float  # of gravity, from the origin
    momentum: Vector
    max_speed: float
    min_radius: float
    max_radius: float
    min_mass: float
    max_mass: float
    min_position: Vector
    max_position: Vector


@dataclass(frozen=True)
class Spread:
    """One quantity over a group. All are 0 if it is empty."""

    sum: float
    mean: float
    deviation: float
    min: float
    max: float


@dataclass(frozen=True)
class Surface:
    """A group's drawn elements. Only the positions and normals change from frame to frame."""

    positions: Array  # (n, 3)
    normals: Array
    triangles: Array  # (m, 3)
    edges: Array  # (k, 2)
    uvs: Array | None  # (m, 3, 2)


Record = TypeVar("Record", Stats, Spread)


def record_of(kind: type[Record], struct: CData) -> Record:
    return kind(*(to_python(getattr(struct, field.name)) for field in fields(kind)))


class Params(Mapping[str, ParamValue]):
    """A group's parameters, to read and to set. A choice is its word."""

    def __init__(self, group: "Group") -> None:
        self._group = group

    def _info(self, name: str) -> ParamInfo:
        solver = self._group.solver
        if name not in solver.params:
            raise unknown(f"{solver.name} parameter", name, solver.params)
        return solver.params[name]

    def __getitem__(self, name: str) -> ParamValue:
        info, value = self._info(name), ffi.new("double[3]")
        call(lib.silt_group_get_param, self._group._c, encode(name), value)
        return param_from_c(info.type, info.choices, value)

    def __setitem__(self, name: str, value: ParamValue | ArrayLike) -> None:
        info = self._info(name)
        numbers = param_to_c(name, info.type, info.choices, value, self._group._session.dimensions)
        call(lib.silt_group_set_param, self._group._c, encode(name), numbers)

    def update(self, values: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        for name, value in {**(values or {}), **more}.items():
            self[name] = value

    def __iter__(self) -> Iterator[str]:
        return iter(self._group.solver.params)

    def __len__(self) -> int:
        return len(self._group.solver.params)

    def __repr__(self) -> str:
        return repr(dict(self))


class Group(Handle, Animated):
    """Particles that one solver runs. `group[field]` is a copy of a field, in order of id."""

    __slots__ = ()

    def _choose_name(self) -> str:
        return decode(lib.silt_group_name(self._c))

    @property
    def solver(self) -> SolverInfo:
        group = self._c
        if "solver" not in self._notes:
            self._notes["solver"] = describe_solver(lib.silt_group_solver(group))
        info: SolverInfo = self._notes["solver"]
        return info

    def set_solver(self, solver: SolverLike) -> None:
        """Keeps the particles, and the fields and changed parameters that both solvers have."""
        group = self._c
        self._notes.pop("solver", None)
        call(lib.silt_group_set_solver, group, self._session.registry.find(solver))

    @property
    def params(self) -> Params:
        return Params(self)

    def _target(self, key: str) -> Target:
        param = self.solver.params.get(key.removeprefix("params."))
        vector = param is not None and param.type == "vector"
        return Target(lib.silt_group_animate, self._c, vector)

    @property
    def fields(self) -> list[str]:
        """The names of its fields. Those of a life appear once something needs them."""
        group = self._c
        return [
            name for name in self.solver.fields if lib.silt_group_has_field(group, encode(name))
        ]

    def _type_of(self, field: str) -> str:
        known = self.solver.fields
        if not isinstance(field, str) or field not in known:
            raise unknown(f"{self.solver.name} field", field, known)
        return known[field].type

    def __len__(self) -> int:
        return int(call(lib.silt_group_stats, self._c).count)

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __getitem__(self, field: str) -> Array:
        return self.read(field)[field]

    def __setitem__(self, field: str, values: ArrayLike) -> None:
        self._type_of(field)
        self.write(**{field: values})

    def _snapshot(self, names: str) -> AbstractContextManager[CData]:
        call(lib.silt_group_stats, self._c)  # which fails if the last frame went wrong
        snapshot = call(lib.silt_snapshot_begin, self._c, encode(names))
        return self._session.resources.holding(snapshot, lib.silt_snapshot_destroy)

    def read(self, *fields: str) -> dict[str, Array]:
        """Copies of these fields, or of all, in one transfer. Vectors are (n, 3), in 2D too."""
        types = {field: self._type_of(field) for field in fields or self.fields}
        with self._snapshot(" ".join(types)) as snapshot:
            call(lib.silt_snapshot_finish, snapshot)
            count = lib.silt_snapshot_count(snapshot)
            arrays = {}
            for field, kind in types.items():
                data = lib.silt_snapshot_field(snapshot, encode(field))
                arrays[field] = view_of(data, kind, count, self._session.dimensions).copy()
        return arrays

    def _submit(self, function: CData, count: int, given: Mapping[str, ArrayLike]) -> None:
        converter = Converter(self._session.dimensions)
        arrays = {
            field: conform(field, values, self._type_of(field), count, converter.dimensions)
            for field, values in given.items()
        }
        call(function, self._c, count, values_for(arrays, converter), len(arrays))

    def write(self, /, **fields: ArrayLike) -> None:
        """Overwrites fields, each with a value for every particle or one for all."""
        self._submit(lib.silt_group_set_values, len(self), fields)

    def add(self, /, position: ArrayLike, radius: ArrayLike, **fields: ArrayLike) -> None:
        """Adds a particle at each position. Other fields have a value for each, or one for all."""
        position = np.atleast_2d(position)
        given = {"position": position, "radius": radius} | fields
        self._submit(lib.silt_group_add, len(position), given)

    def remove(self, ids: ArrayLike) -> None:
        """Removes the particles with these ids, and ignores any that it does not have."""
        if np.asarray(ids).dtype == bool:
            raise TypeError('remove takes ids; for a mask, give group["id"][mask]')
        array = np.ascontiguousarray(cast("ids", ids, np.uint32))
        if array.ndim > 1:
            raise InputError(f"ids must have one dimension, not the shape {array.shape}")
        call(lib.silt_group_remove, self._c, ffi.from_buffer("uint32_t[]", array), len(array))

    def add_source(self, /, **keys: Any) -> None:
        """Adds a source, as a scene gives one: a `fill`, a `file`, or what to `generate`."""
        self._notes.pop("solver", None)  # a file may add fields
        self._session.extend({"groups": {self.name: {"sources": [keys]}}})

    def add_emitter(self, /, emit: str, **keys: Any) -> Emitter:
        """Adds an emitter, with the keys that it has in a scene. `from` may be written `from_`."""
        if "from_" in keys:
            keys["from"] = keys.pop("from_")
        self.add_source(emit=emit, **keys)
        return self.emitters[-1]

    @property
    def emitters(self) -> list[Emitter]:
        return handles(self._session, Emitter, lib.silt_group_emitter, self._c)

    def set_style(self, /, **keys: Any) -> None:
        """Replaces its `style`."""
        self._session.extend({"groups": {self.name: {"style": keys}}})

    def touch(
        self,
        other: "Group",
        touching: bool = True,
        *,
        friction: float | None = None,
        restitution: float | None = None,
        immersed: bool = False,
    ) -> None:
        """Sets whether the two groups meet, and how, as an entry of `touches` does."""
        if not isinstance(other, Group) or other._session is not self._session:
            raise InputError(f"a group can touch only another of its own world, not {other!r}")
        desc = defaults("touch")
        desc.immersed = flag("immersed", immersed)
        for name, value in (("friction", friction), ("restitution", restitution)):
            if value is not None:
                if not real(name, value) >= 0:
                    raise InputError(f"{name} must be 0 or more, not {value!r}")
                setattr(desc, name, real(name, value))
        given = desc if flag("touching", touching) else ffi.NULL
        call(lib.silt_group_set_touch_as, self._c, other._c, given)

    def stats(self) -> Stats:
        return record_of(Stats, call(lib.silt_group_stats, self._c))

    def surface(self) -> Surface:
        """A copy of its cloth, ropes or solids, as an OBJ export has them."""
        made = call(lib.silt_surface_create, self._c)
        with self._session.resources.holding(made, lib.silt_free):
            return Surface(
                copy_of(made.positions, np.float32, made.vertex_count, 3),
                copy_of(made.normals, np.float32, made.vertex_count, 3),
                copy_of(made.triangles, np.uint32, made.triangle_count, 3),
                copy_of(made.edges, np.uint32, made.edge_count, 2),
                copy_of(made.uvs, np.float32, made.triangle_count, 3, 2) if made.uvs else None,
            )

    def reduce(self, quantity: str) -> Spread:
        """Reduces on the GPU a field, a component such as `vx`, or `speed`."""
        spread = ffi.new("silt_spread *")
        call(lib.silt_group_reduce, self._c, encode(quantity), spread)
        return record_of(Spread, spread)

    def figures(self) -> dict[str, float]:
        """The solver's own columns of statistics."""
        found, value = {}, ffi.new("double *")
        for figure in rows(lib.silt_solver_figure, lib.silt_group_solver(self._c)):
            call(lib.silt_group_figure, self._c, figure, value)
            found[decode(figure.name)] = value[0]
        return found

    def watch_hits(self, least_speed: float = 0) -> None:
        """From now on, notes hits on walls and colliders that are faster than this."""
        call(lib.silt_group_watch_hits, self._c, real("least_speed", least_speed))

    def hits(self) -> Array:
        """Each particle's hardest hit in the last frame, as a structured array."""
        with self._snapshot("hits") as snapshot:
            call(lib.silt_snapshot_finish, snapshot)
            found = b"".join(ffi.buffer(hit) for hit in rows(lib.silt_snapshot_hit, snapshot))
        return np.frombuffer(bytearray(found), HIT)
