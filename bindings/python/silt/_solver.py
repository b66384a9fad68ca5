"""Solvers that are written in Python."""

from collections.abc import Callable, Sequence
from typing import Any

from ._calls import call
from ._descriptor import Descriptor
from ._host import Batch, Host, Peer, Plan
from ._library import CData, decode, ffi, lib
from ._solver_info import SolverInfo, describe_solver
from ._structs import word_of
from ._tables import Field, Figure, Generator, Kernel, Param, Scalar, Set, Source, Words


def rows_of(row_type: str, table: CData) -> list[CData]:
    return [ffi.cast(f"{row_type} *", table.rows)[index] for index in range(table.count)]


def types_of(fields: CData) -> dict[str, str]:
    rows = rows_of("silt_field", fields)
    return {decode(row.name): word_of("silt_type", row.type) for row in rows}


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
        generators: Sequence[Generator] = (),
        plan_coupling: Callable[[Host, Peer, Plan], None] | None = None,
        couple: Callable[[Host, Peer], None] | None = None,
        spawn: Callable[[Host, Peer | None], None] | None = None,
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
        schema = self._descriptor.schema
        schema.types.update({name: field.type for name, field in self.info.fields.items()})
        schema.types.update(types_of(desc.fields))  # the hidden ones too
        for row in rows_of("silt_set", desc.sets):
            if row.kind == lib.SILT_SET_ELEMENTS:
                schema.corners[decode(row.name)] = row.corners
                schema.types.update(types_of(row.fields))
                schema.sets.update(dict.fromkeys(types_of(row.fields), decode(row.name)))
                if row.corners == 3 and row.flags & lib.SILT_SET_DRAWN:
                    schema.drawn_triangles = decode(row.name)

    def __repr__(self) -> str:
        return f"<silt.Solver {self.info.name!r}>"
