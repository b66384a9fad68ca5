"""What a solver says of itself, and its parameters' values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from ._library import CData, decode, lib, rows
from ._structs import Vector, choose, flag, real, reals, word_of

ParamValue: TypeAlias = float | int | bool | str | Vector


@dataclass(frozen=True)
class ParamInfo:
    type: str  # float, vector, int, bool or choice
    default: ParamValue
    min: float
    max: float
    unit: str
    help: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class FieldInfo:
    type: str  # float, vector, int or uint
    unit: str
    help: str


@dataclass(frozen=True)
class SolverInfo:
    """The tables that `silt solvers NAME` prints."""

    name: str
    summary: str
    params: Mapping[str, ParamInfo]
    source_params: Mapping[str, ParamInfo]  # the keys of its `generate` source
    fields: Mapping[str, FieldInfo]
    figures: tuple[str, ...]
    needs_compute: bool


def param_from_c(kind: str, choices: tuple[str, ...], value: CData) -> ParamValue:
    if kind == "vector":
        return tuple(value)
    if kind == "choice":
        return choices[int(value[0])]
    return bool(value[0]) if kind == "bool" else int(value[0]) if kind == "int" else float(value[0])


def param_to_c(
    name: str, kind: str, choices: tuple[str, ...], value: object, dimensions: int
) -> list[float]:
    if kind == "vector":
        return reals(name, value, dimensions, 3)
    if kind == "choice":
        return [choose(name, value, {word: i for i, word in enumerate(choices)}), 0, 0]
    return [flag(name, value) if kind == "bool" else real(name, value), 0, 0]


def describe_param(row: CData) -> ParamInfo:
    kind, choices = word_of("silt_type", row.type), tuple(decode(row.choices).split())
    default = param_from_c(kind, choices, row.value)
    return ParamInfo(kind, default, row.min, row.max, decode(row.unit), decode(row.help), choices)


def describe_solver(solver: CData) -> SolverInfo:
    params: tuple[dict[str, ParamInfo], ...] = ({}, {})
    for row in rows(lib.silt_solver_param, solver):
        params[bool(row.flags & lib.SILT_PARAM_SOURCE)][decode(row.name)] = describe_param(row)
    fields = {
        decode(row.name): FieldInfo(
            word_of("silt_type", row.type), decode(row.unit), decode(row.help)
        )
        for row in rows(lib.silt_solver_field, solver)
    }
    return SolverInfo(
        name=decode(lib.silt_solver_name(solver)),
        summary=decode(lib.silt_solver_summary(solver)),
        params=params[0],
        source_params=params[1],
        fields=fields,
        figures=tuple(decode(row.name) for row in rows(lib.silt_solver_figure, solver)),
        needs_compute=lib.silt_solver_needs_compute(solver),
    )
