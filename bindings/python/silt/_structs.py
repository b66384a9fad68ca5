"""Checked conversion of Python values to C's, by the types that the headers declare."""

import numbers
import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from ._errors import InputError, unknown
from ._library import CData, decode, encode, ffi

Vector: TypeAlias = tuple[float, ...]


@cache
def members(ctype: CData) -> dict[str, CData]:
    """The types of a struct's members, by name."""
    struct = ctype.item if ctype.kind == "pointer" else ctype
    return {name: member.type for name, member in struct.fields}


@cache
def words(ctype: CData) -> dict[str, int]:
    """An enum's constants, in lower case and without the prefix that they share."""
    prefix = os.path.commonprefix(list(ctype.relements)).rfind("_") + 1
    return {name[prefix:].lower(): value for value, name in sorted(ctype.elements.items())}


def word_of(enum: str, value: int) -> str:
    return next(word for word, number in words(ffi.typeof(enum)).items() if number == value)


def mismatch(name: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {value!r:.80}")


def choose(name: str, value: object, choices: Mapping[str, int]) -> int:
    if not isinstance(value, str) or value.lower() not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r:.80}")
    return choices[value.lower()]


def real(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real):
        raise mismatch(name, "a number", value)
    return float(value)


def whole(name: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, int | np.integer):
        raise mismatch(name, "a whole number", value)
    if not least <= int(value) <= most:
        raise InputError(f"{name} must be from {least} to {most}, not {value}")
    return int(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise mismatch(name, "True or False", value)
    return bool(value)


def reals(name: str, value: object, *lengths: int) -> list[float]:
    """A sequence of one of these lengths, padded with zeros to the longest."""
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        raise mismatch(name, f"{lengths[0]} numbers", value)
    items = [real(f"each number of {name}", item) for item in value]
    if len(items) not in lengths:
        raise InputError(f"{name} must be {lengths[0]} numbers, not {len(items)}")
    return items + [0.0] * (max(lengths) - len(items))


def angles(name: str, value: object, dimensions: int) -> list[float]:
    """In 2D one number will do: the turn about z."""
    if dimensions == 2 and isinstance(value, numbers.Real):
        return [0, 0, float(value)]
    return reals(name, value, 3)


def color(name: str, value: object) -> list[float]:
    if not isinstance(value, str):
        return reals(name, value, 3)
    if not re.fullmatch("#[0-9a-fA-F]{6}", value):
        raise InputError(f'{name} must be "#rrggbb" or three numbers from 0 to 1, not {value!r}')
    return [channel / 255 for channel in bytes.fromhex(value[1:])]


def to_python(value: CData) -> Any:
    """A copy of a number, a string or an array of numbers."""
    if not isinstance(value, ffi.CData):
        return value
    return decode(value) if ffi.typeof(value).item.cname == "char" else tuple(value)


class Converter:
    """Makes C values. What they point to lives as long as this does."""

    def __init__(self, dimensions: int = 3) -> None:
        self.dimensions = dimensions
        self._kept: list[CData] = []

    def keep(self, data: CData) -> CData:
        self._kept.append(data)
        return data

    def string(self, name: str, value: object) -> CData:
        if not isinstance(value, str):
            raise mismatch(name, "a string", value)
        return self.keep(ffi.new("char[]", encode(value)))

    def strings(self, name: str, values: Iterable[object]) -> CData:
        return self.keep(ffi.new("char *[]", [self.string(name, value) for value in values]))

    def convert(self, ctype: CData, name: str, value: object) -> CData:
        if ctype.kind == "enum":
            return choose(name, value, words(ctype))
        if ctype.kind == "array":
            return reals(name, value, min(self.dimensions, ctype.length), ctype.length)
        if ctype.cname == "char *":
            return self.string(name, value)
        if ctype.cname == "double *":  # one number, or three for a vector
            given = [value] if isinstance(value, numbers.Real) else value
            return self.keep(ffi.new("double[]", reals(name, given, self.dimensions, 3, 1)))
        if ctype.cname == "_Bool":
            return flag(name, value)
        if ctype.cname in ("float", "double"):
            return real(name, value)
        if ctype.kind != "primitive":
            raise TypeError(f"{name} cannot be given from Python")
        span = 1 << 8 * ffi.sizeof(ctype)
        least = -span // 2 if int(ffi.cast(ctype, -1)) < 0 else 0
        return whole(name, value, least, least + span - 1)

    def assign(self, struct: CData, name: str, value: object) -> None:
        known = members(ffi.typeof(struct))
        if name not in known:
            raise unknown("key", name, known)
        setattr(struct, name, self.convert(known[name], name, value))

    def fill(self, struct: CData, values: object) -> None:
        if not isinstance(values, Mapping):
            raise mismatch("each row", "a dict", values)
        for name, value in values.items():
            if value is not None:
                self.assign(struct, name, value)

    def table(self, row_type: str, name: str, values: object) -> CData:
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise mismatch(name, "a list of dicts", values)
        given = list(values)
        array = self.keep(ffi.new(f"{row_type}[]", len(given)))
        for row, row_values in zip(array, given, strict=True):
            self.fill(row, row_values)
        return array
