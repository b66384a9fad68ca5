"""Solvers that are written in Python."""

from collections.abc import Callable, Sequence
from typing import Any

from ._calls import call
from ._descriptor import Descriptor
from ._host import Batch, Host, Plan
from ._library import decode, ffi, lib
from ._solver_info import SolverInfo, describe_solver
from ._structs import word_of
from ._tables import Field, Figure, Kernel, Param, Scalar, Set, Source, Words


class Solver:
    """A solver made of tables, GLSL and optional functions: a `silt_solver_desc`.

    Give it wherever a solver's name could go. Its tables are checked here, and its GLSL when a
    group is made with it. Any other member of the C descriptor may be given by name.
    """

    def __init__(
        self,
        name: str,
        *,
        kernels: Sequence[Kernel],
        params: Sequence[Param] = (),
        fields: Sequence[Field] = (),
        figures: Sequence[Figure] = (),
        sets: Sequence[Set] = (),
        scalars: Sequence[Scalar] = (),
        summary: str = "",
        flags: Words = (),
        common: Source | None = None,
        mass: Callable[[Host, float], float] | None = None,
        plan: Callable[[Host, Plan], None] | None = None,
        start: Callable[[Host], None] | None = None,
        step: Callable[[Host], None] | None = None,
        prepare: Callable[[Host, Batch], None] | None = None,
        generates: str | None = None,
        generate: Callable[[Host, Batch], None] | None = None,
        **others: Any,
    ) -> None:
        given = {key: value for key, value in locals().items() if key not in ("self", "others")}
        self._descriptor = Descriptor(given | others)
        desc = self._descriptor.desc
        registry = call(lib.silt_registry_create, ffi.NULL, 0)
        try:
            self.info: SolverInfo = describe_solver(call(lib.silt_registry_add, registry, desc))
        finally:
            lib.silt_registry_destroy(registry)
        types = self._descriptor.field_types
        types.update({name: field.type for name, field in self.info.fields.items()})
        for row in ffi.cast("silt_field *", desc.fields.rows)[0 : desc.fields.count]:
            types[decode(row.name)] = word_of("silt_type", row.type)  # the hidden ones too

    def __repr__(self) -> str:
        return f"<silt.Solver {self.info.name!r}>"
