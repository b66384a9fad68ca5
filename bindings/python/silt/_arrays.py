"""Particles' fields as numpy arrays."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._library import CData, ffi
from ._structs import Converter

Array: TypeAlias = NDArray[Any]

# How one particle's value lies on the host, for each silt_type.
LAYOUTS: dict[str, tuple[type[np.generic], tuple[int, ...]]] = {
    "float": (np.float32, ()),
    "vector": (np.float32, (3,)),
    "int": (np.int32, ()),
    "uint": (np.uint32, ()),
    "words": (np.uint32, (4,)),
    "matrix": (np.float32, (9,)),
}


def view_of(data: CData, kind: str, count: int, dimensions: int) -> Array:
    """An array over C's own memory, which must not outlive it."""
    dtype, shape = LAYOUTS[kind]
    size = 4 * count * int(np.prod(shape))
    memory = ffi.buffer(data, size) if size else bytearray()
    array = np.frombuffer(memory, dtype).reshape(count, *shape)
    if kind == "matrix":  # C has them column by column, and in 2D uses the first four numbers
        return array[:, : dimensions**2].reshape(count, dimensions, dimensions).swapaxes(1, 2)
    return array


def copy_of(data: CData, dtype: type[np.generic], *shape: int) -> Array:
    size = np.dtype(dtype).itemsize * int(np.prod(shape))
    return np.frombuffer(ffi.buffer(data, size) if size else b"", dtype).reshape(shape).copy()


def cast(name: str, values: ArrayLike, dtype: type[np.generic]) -> Array:
    """Rounds floats to 32 bits, but never drops a fraction or wraps an integer."""
    array = np.asarray(values)
    integral = np.dtype(dtype).kind in "iu"
    if array.size and array.dtype.kind not in ("biu" if integral else "biuf"):
        expected = "integers" if integral else "real numbers"
        raise TypeError(f"{name} must be {expected}, not of dtype {array.dtype}")
    with np.errstate(over="ignore"):  # silt refuses the infinity
        converted: Array = array.astype(dtype)
    if integral and (converted != array).any():
        raise InputError(f"{name} must fit in {np.dtype(dtype)}")
    return converted


def conform(name: str, values: ArrayLike, kind: str, count: int, dimensions: int) -> Array:
    """A value for each of `count` particles, from that or from one value for all."""
    dtype, shape = LAYOUTS[kind]
    shape = (dimensions, dimensions) if kind == "matrix" else shape
    given = array = cast(name, values, dtype)
    if kind == "vector" and dimensions == 2 and array.shape[-1:] == (2,):
        array = np.concatenate([array, np.zeros_like(array[..., :1])], axis=-1)
    if array.shape not in (shape, (count, *shape)):
        one = (dimensions,) if kind == "vector" else shape
        alike = f"have the shape {one}" if one else "be one number"
        raise InputError(
            f"{name} must have the shape {(count, *one)}, or {alike} for all, not {given.shape}"
        )
    return np.ascontiguousarray(np.broadcast_to(array, (count, *shape)))


def values_for(arrays: Mapping[str, Array], converter: Converter) -> CData:
    """An array of silt_values."""
    pairs = [
        (converter.string("a field's name", name), converter.keep(ffi.from_buffer(array)))
        for name, array in arrays.items()
    ]
    return converter.keep(ffi.new("silt_values[]", pairs))
