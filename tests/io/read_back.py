"""Reads exported files with meshio, which shares no code with silt.

Usage: read_back.py POINTS.csv FILE...    each .ply or .vtk must hold what the CSV does
       read_back.py SURFACE.obj           must be closed and face outwards; prints its volume
"""

import csv
import sys
from collections import Counter

import meshio
import numpy


def check_points(table: str, path: str) -> None:
    with open(table, newline="") as stream:
        rows: list[dict[str, str]] = list(csv.DictReader(stream))
    mesh = meshio.read(path)
    found: dict[str, numpy.ndarray] = dict(zip("xyz", mesh.points.T, strict=True))
    for name, data in mesh.point_data.items():
        if data.size == len(rows):
            found[name] = data.ravel()
        else:
            prefix = "v" if name == "velocity" else name + "_"
            found.update(zip([prefix + axis for axis in "xyz"], data.T, strict=True))
    if path.endswith(".ply"):
        assert numpy.array_equal(found.pop("particle_id"), found["id"])
        assert all(found.pop(name).itemsize == 1 for name in ("red", "green", "blue"))
    assert set(found) == set(rows[0]), (path, sorted(found))
    groups = sorted({row["group"] for row in rows})
    for name, column in found.items():
        texts = [row[name] for row in rows]
        cells = [groups.index(text) if name == "group" else float(text or 0) for text in texts]
        assert numpy.array_equal(column, numpy.array(cells).astype(column.dtype)), (path, name)
    assert found["id"].dtype.kind == "u"


def closed_volume(path: str) -> float:
    mesh = meshio.read(path)
    faces: numpy.ndarray = numpy.concatenate([block.data for block in mesh.cells])
    edges = Counter((face[k], face[(k + 1) % 3]) for face in faces.tolist() for k in range(3))
    assert all(count == 1 and edges[b, a] == 1 for (a, b), count in edges.items()), "not closed"
    assert len(numpy.unique(mesh.points, axis=0)) == len(mesh.points), "vertices coincide"
    return float(numpy.linalg.det(mesh.points[faces]).sum() / 6)


if __name__ == "__main__":
    if sys.argv[1].endswith(".obj"):
        print(closed_volume(sys.argv[1]))
    for other in sys.argv[2:]:
        check_points(sys.argv[1], other)
