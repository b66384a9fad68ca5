"""The C library, and the plainest conversions to and from it."""

import os
from collections.abc import Callable, Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import Any, TypeAlias

from ._ffi import ffi as ffi

CData: TypeAlias = Any
StrPath: TypeAlias = str | os.PathLike[str]

try:
    lib = ffi.dlopen(str(Path(__file__).parent / "lib" / "libsilt-python.so"))
except OSError as cause:
    raise ImportError(
        "silt needs the shared libraries of libyaml, libdeflate and Assimp that it was built with: "
        f"{cause}"
    ) from None


def defaults(name: str) -> CData:
    """A new descriptor, from `silt_NAME_defaults`."""
    function = getattr(lib, f"silt_python_{name}_defaults")
    desc = ffi.new(ffi.typeof(function).args[0])
    function(desc)
    return desc


def copy(pointer: CData) -> CData:
    return ffi.new(ffi.typeof(pointer), pointer[0])


def encode(text: StrPath) -> bytes:
    data = os.fsencode(text)
    if b"\0" in data:
        raise ValueError(f"{text!r} has a null character in it")
    return data


def decode(string: CData) -> str:
    return os.fsdecode(ffi.string(string)) if string else ""


def rows(getter: Callable[..., CData], owner: CData) -> Iterator[CData]:
    """What a C function gives for the indices from 0, up to its first NULL."""
    return takewhile(bool, (getter(owner, index) for index in count()))
