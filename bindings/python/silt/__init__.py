"""silt: a GPU particle physics engine and renderer that needs only OpenGL.

with silt.load("scene.yaml") as world:
    world.step()
    x = world.groups["water"]["position"]
    image = world.draw()
"""

from ._errors import (
    DeviceError,
    Error,
    FileError,
    InputError,
    LimitError,
    OutOfMemoryError,
    SiltWarning,
    SolverError,
    StateError,
    UnknownNameError,
    UnstableError,
    UnsupportedError,
)
from ._ffi import VERSION
from ._group import Group, Params, Spread, Stats, Surface
from ._host import Batch, Host, Peer, Plan, WeldedMesh
from ._mesh import Mesh
from ._picture import Picture
from ._probe import Probe
from ._registry import describe, solvers
from ._scenery import Collider, Emitter, Force
from ._solver import Solver
from ._solver_info import FieldInfo, ParamInfo, SolverInfo
from ._tables import Field, Figure, Generator, Kernel, Param, Scalar, Set
from ._timeline import Timeline, TimelineInfo
from ._world import DeviceInfo, World, load

__version__ = VERSION
__all__ = [
    "Batch",
    "Collider",
    "DeviceError",
    "DeviceInfo",
    "Emitter",
    "Error",
    "Field",
    "FieldInfo",
    "Figure",
    "FileError",
    "Force",
    "Generator",
    "Group",
    "Host",
    "InputError",
    "Kernel",
    "LimitError",
    "Mesh",
    "OutOfMemoryError",
    "Param",
    "ParamInfo",
    "Params",
    "Peer",
    "Picture",
    "Plan",
    "Probe",
    "Scalar",
    "Set",
    "SiltWarning",
    "Solver",
    "SolverError",
    "SolverInfo",
    "Spread",
    "StateError",
    "Stats",
    "Surface",
    "Timeline",
    "TimelineInfo",
    "UnknownNameError",
    "UnstableError",
    "UnsupportedError",
    "WeldedMesh",
    "World",
    "describe",
    "load",
    "solvers",
]

# A traceback then says silt.InputError, rather than name a private module.
for _kind in (Error, UnknownNameError, SiltWarning, *Error.__subclasses__()):
    _kind.__module__ = __name__
