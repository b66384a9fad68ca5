"""Meshes from arrays."""

import copy

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cast
from ._calls import call
from ._errors import InputError
from ._library import CData, defaults, ffi, lib


def table_of(name: str, values: ArrayLike, dtype: type[np.generic], width: int | None) -> Array:
    array = np.ascontiguousarray(cast(name, values, dtype))
    if array.ndim != 2 or width not in (None, array.shape[1]):
        raise InputError(f"{name} must have the shape (n, {width or 'k'}), not {array.shape}")
    return array


class Mesh:
    """A 3D mesh, to give as the `mesh` of a collider or a source in place of a `file`.

    `vertices` is (n, 3). `faces` is (m, 3) for triangles, (m, 4) for quads, and so on. `uvs` is
    (n, 2): where each vertex is in the texture of a surface, with v upwards. `colors` is
    (n, 3), in sRGB from 0 to 1, for a source that has `color="mesh"`.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
    ) -> None:
        self._vertices = table_of("vertices", vertices, np.float32, 3)
        self._faces = table_of("faces", faces, np.uint32, None)
        self._uvs = None if uvs is None else table_of("uvs", uvs, np.float32, 2)
        self._colors = None if colors is None else table_of("colors", colors, np.float32, 3)
        for name, rows in (("uvs", self._uvs), ("colors", self._colors)):
            if rows is not None and len(rows) != len(self._vertices):
                count = len(self._vertices)
                raise InputError(f"there are {count} vertices, but {len(rows)} {name}")
        self._animation: tuple[Array, float, bool] | None = None

    def animated(self, poses: ArrayLike, fps: float, loop: bool = False) -> "Mesh":
        """A mesh with these faces that takes each of `poses`, which is (k, n, 3), in turn."""
        array = np.ascontiguousarray(cast("poses", poses, np.float32))
        if array.shape[1:] != self._vertices.shape:
            wanted = f"(k, {len(self._vertices)}, 3)"
            raise InputError(f"poses must have the shape {wanted}, not {array.shape}")
        mesh = copy.copy(self)
        mesh._animation = (array, float(fps), bool(loop))
        return mesh

    def __repr__(self) -> str:
        return f"<silt.Mesh of {len(self._vertices)} vertices and {len(self._faces)} faces>"

    def _create(self, error: CData) -> CData:
        sizes = np.full(len(self._faces), self._faces.shape[1], np.uint32)
        desc = defaults("mesh")
        desc.vertex_count, desc.face_count = len(self._vertices), len(self._faces)
        desc.positions = ffi.from_buffer("float[]", self._vertices)
        desc.indices = ffi.from_buffer("uint32_t[]", self._faces)
        desc.face_sizes = ffi.from_buffer("uint32_t[]", sizes)
        if self._uvs is not None:
            desc.uvs = ffi.from_buffer("float[]", self._uvs)
        if self._colors is not None:
            desc.colors = ffi.from_buffer("float[]", self._colors)
        shape = lib.silt_mesh_create(desc, error)
        if not (shape and self._animation):
            return shape
        animation = defaults("poses")
        poses, animation.fps, animation.loop = self._animation
        animation.pose_count, animation.positions = len(poses), ffi.from_buffer("float[]", poses)
        mesh = lib.silt_mesh_create_animated(shape, animation, error)
        lib.silt_mesh_destroy(shape)
        return mesh


def send_vertices(deform: CData, owner: CData, vertices: ArrayLike, dimensions: int) -> None:
    table = table_of("vertices", vertices, np.float32, dimensions)
    call(deform, owner, ffi.from_buffer("float[]", table), len(table))


def create_polygon(points: ArrayLike) -> CData:
    corners = table_of("points", points, np.float32, 2)
    return call(lib.silt_mesh_create_polygon, ffi.from_buffer("float[]", corners), len(corners))
