"""The rows of a solver's tables. Each is a plain dict, with the members of its C struct as keys."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias, TypedDict

if TYPE_CHECKING:
    from ._host import Batch, Host

# Several words: in one string with spaces between them, or in a list.
Words: TypeAlias = str | Sequence[str]
# GLSL, or the path of a file of it.
Source: TypeAlias = str | os.PathLike[str]
Reduction: TypeAlias = Literal["sum", "mean", "min", "max"]


class Named(TypedDict):
    name: str


class Param(Named, total=False):
    """A `silt_param`. The type follows from `value` or `choices`, unless it is an int."""

    value: float | bool | str | Sequence[float]
    type: Literal["float", "vector", "int", "bool", "choice"]
    min: float
    max: float
    unit: str
    help: str
    choices: Words
    flags: Words


class Field(Named, total=False):
    """A `silt_field`."""

    type: Literal["float", "vector", "int", "uint", "words", "matrix"]
    unit: str
    help: str
    flags: Words


class Kernel(Named, total=False):
    """A `silt_kernel`."""

    source: Source
    reads: Words
    writes: Words
    over: str
    into: str
    spawns: str


class Set(Named, total=False):
    """A `silt_set`: `count` plain items, a lattice, elements with `corners`, or the peers."""

    kind: Literal["plain", "lattice", "elements", "peers"]
    count: int
    fields: Sequence[Field]
    corners: int
    flags: Words


class Generator(Named, total=False):
    """A `silt_generator`."""

    generate: Callable[["Host", "Batch"], None]
    keys: Words
    flags: Words


class Scalar(Named, total=False):
    """A `silt_device_scalar`."""

    reduction: Literal["sum", "min", "max"]
    help: str


class Figure(Named, total=False):
    """A `silt_figure`."""

    field: str
    reduction: Reduction
