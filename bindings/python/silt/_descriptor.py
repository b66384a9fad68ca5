"""Fills a silt_solver_desc from Python data.

It goes by the names and types of the C members, so a table or a member that the header gains works
here unchanged.
"""

import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._calls import RAISED, callback
from ._errors import Error
from ._ffi import ROW_TYPES
from ._host import Batch, Borrowed, Host, Peer, Plan, Schema
from ._library import CData, ffi, lib
from ._solver_info import param_to_c
from ._structs import Converter, choose, mismatch, real

# A parameter with no range may be anything that a kernel can hold.
UNBOUNDED = {"int": 2.0**31 - 1, "float": 3e38}


def c_name(ctype: CData) -> str:
    return str(ctype.cname).removeprefix("struct ")


def split(name: str, value: object) -> list[str]:
    if isinstance(value, str):
        return value.split()
    words: list[Any] = list(value) if isinstance(value, Iterable) else [value]
    if not all(isinstance(word, str) for word in words):
        raise mismatch(name, "a string, or a list of them", value)
    return words


def flags_of(struct_type: str, value: object) -> int:
    """A field's `scratch` is SILT_FIELD_SCRATCH, and so on."""
    prefix = struct_type.removesuffix(" *").removesuffix("_desc").upper() + "_"
    kinds = ffi.typeof("silt_set_kind").relements
    names = [name for name in dir(lib) if name.startswith(prefix) and name not in kinds]
    known = {name.removeprefix(prefix).lower(): getattr(lib, name) for name in names}
    return sum({choose("each flag", word, known) for word in split("flags", value)})


def completed_param(row: Mapping[str, Any]) -> dict[str, Any]:
    """In C a parameter needs its type and range, and its default is always three numbers."""
    given = {key: value for key, value in row.items() if value is not None}
    value, choices = given.get("value"), tuple(split("choices", given.get("choices", ())))
    if isinstance(value, bool | np.bool_):
        implied = "bool"
    else:
        implied = "float" if isinstance(value, numbers.Real | str | None) else "vector"
    kind = given.setdefault("type", "choice" if choices else implied)
    if value is not None:
        dimensions = 2 if kind == "vector" and np.shape(value) == (2,) else 3
        given["value"] = param_to_c("value", kind, choices, value, dimensions)
    limit = UNBOUNDED["int" if kind == "int" else "float"]
    return {"min": -limit, "max": limit} | given


class Descriptor(Converter):
    def __init__(self, values: Mapping[str, object]) -> None:
        super().__init__()
        self.schema = Schema({}, {}, {})  # for batches; filled once the engine has read it
        self._sources: dict[object, CData] = {}
        self._row_name = ""
        self.desc = ffi.new("silt_solver_desc *")
        self.fill(self.desc, values)
        self.desc.abi_version, self.desc.size = lib.SILT_ABI_VERSION, ffi.sizeof(self.desc[0])

    def fill(self, struct: CData, values: object) -> None:
        if not isinstance(values, Mapping):
            raise mismatch("each row", "a dict", values)
        name = self._row_name = str(values.get("name"))
        try:
            is_param = c_name(ffi.typeof(struct)) == "silt_param"
            super().fill(struct, completed_param(values) if is_param else values)
        except (Error, TypeError) as error:
            raise type(error)(f"{name}: {error}") from None

    def assign(self, struct: CData, name: str, value: object) -> None:
        if name == "flags":
            value = flags_of(c_name(ffi.typeof(struct)), value)
        elif name in ("reads", "writes", "choices", "keys"):
            value = " ".join(split(name, value))
        super().assign(struct, name, value)

    def convert(self, ctype: CData, name: str, value: object) -> CData:
        if c_name(ctype) == "silt_table":
            rows = self.table(ROW_TYPES[name], name, value)
            return (rows, len(rows), ffi.sizeof(ROW_TYPES[name]))
        if c_name(ctype) == "silt_source *":
            return self._source(name, value)
        if ctype.kind != "function":
            return super().convert(ctype, name, value)
        if not callable(value):
            raise mismatch(name, "a function", value)
        return self.keep(self._function(ctype, name, value))

    def _source(self, name: str, value: object) -> CData:
        """Compile errors name a string after the first kernel that has it."""
        if not isinstance(value, str | os.PathLike):
            raise mismatch(name, "a string of GLSL, or a Path", value)
        if value not in self._sources:
            if isinstance(value, str):
                file, text = f"{self._row_name if name == 'source' else name}.glsl", value
            else:
                file, text = os.fspath(value), Path(value).read_text(encoding="utf-8-sig")
            parts = (self.string(name, file), self.string(name, text))
            self._sources[value] = ffi.new("silt_source *", parts)
        return self._sources[value]

    def _function(self, ctype: CData, name: str, function: Callable[..., object]) -> CData:
        schema = self.schema

        def wrap(wanted: CData, argument: CData, dimensions: int) -> object:
            if c_name(wanted) == "silt_batch *":
                return Batch(argument, dimensions, schema, name == "generate")
            kind = {"silt_host *": Host, "silt_plan *": Plan, "silt_peer *": Peer}.get(
                c_name(wanted)
            )
            if kind and not argument:
                return None
            return kind(argument, dimensions) if kind else argument

        def run(*arguments: CData) -> float | None:
            dimensions = arguments[0].dimensions
            given = [wrap(t, a, dimensions) for t, a in zip(ctype.args, arguments, strict=True)]
            try:
                result = function(*given)
                if isinstance(given[-1], Batch):
                    given[-1]._store()
            finally:
                for argument in given:
                    if isinstance(argument, Borrowed):
                        argument._expire()
            if ctype.result.kind != "void":
                return real(f"what {name} returns", result)
            if result is not None and isinstance(given[-1], Plan):
                raise TypeError(
                    f"{name} sets the attributes of its last argument, and returns None"
                )
            return None

        return callback(ctype, run, lambda host, *_: host.fail(host, RAISED))
