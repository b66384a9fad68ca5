"""What a solver's Python functions are given. Each stands for a struct of silt/plugin.h."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from ._arrays import Array, conform, view_of
from ._errors import StateError, unknown
from ._library import CData, encode, ffi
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
    kinetic_energy: float

    param: Callable[[str], float]
    derive: Callable[[str, float | Sequence[float]], None]
    reduce: Callable[[str, Reduction], float]
    sort: Callable[[], None]
    run: Callable[[str], None]
    fail: Callable[[str], None]
    build_lattice: Callable[[], None]
    run_level: Callable[[str, int], None]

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


class Batch(Borrowed):
    """New particles, whose fields are arrays to read, change or assign. See `silt_batch`."""

    __slots__ = ("_arrays", "_resizable", "_types")

    count: int
    radius: float
    random: Callable[[float, float], float]
    refuse: Callable[[str], None]

    def __init__(
        self, pointer: CData, dimensions: int, types: Mapping[str, str], resizable: bool
    ) -> None:
        super().__init__(pointer, dimensions)
        self._types, self._resizable = types, resizable
        self._arrays: dict[str, Array] = {}  # copies, since the function may keep one

    def _in_c(self, name: str) -> Array:
        if name not in self._types:
            raise unknown("field", name, self._types)
        batch = self._struct()
        data = batch.field(batch, encode(name))
        count = batch.count if data else 0
        return view_of(data, self._types[name], count, self._converter.dimensions)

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

    def field(self, name: str) -> Array:
        self._struct()
        if name not in self._arrays:
            self._arrays[name] = self._in_c(name).copy()
        return self._arrays[name]

    __getitem__ = field

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        array = self.field(name)
        array[...] = conform(
            name, values, self._types[name], len(array), self._converter.dimensions
        )
