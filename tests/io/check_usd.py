"""Opens exported USD files with OpenUSD: its checker must pass them, and its API must read back
what silt's CSV files and pictures show.

Usage: check_usd.py SILT, with OpenUSD's Python, and its tools and ffmpeg on the PATH.
"""

import csv
import json
import math
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from pxr import Gf, Usd, UsdGeom

SILT = os.path.abspath(sys.argv[1])
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
NAMES = ["a b", "a_b", "9", "水", "火", 'x"\n}\\', "def"]

MIXED = """
fps: 24
domain: {max: [2, 2, 2]}
camera: {position: {keyframes: [{time: 0.1, value: [1, 1, 5]}, {time: 0.3, value: [3, 2, 4]}]}}
groups:
  water:
    solver: sph
    radius: 0.02
    sources: [{fill: sphere, position: [0.5, 1.5, 0.5], radius: 0.2, velocity: [1, 0, 0]}]
    style: {draw: surface, color: "#4080ff"}
  sparks:
    solver: vfx
    sources: [{emit: point, position: [1, 1, 1], rate: 200, speed: 1, start: 0.06, stop: 0.15,
               lifetime: 0.1}]
    style: {over_life: {opacity: [1, 0]}}
  cloth:
    solver: cloth
    radius: 0.03
    sources:
      - {generate: sheet, position: [1.3, 1.5, 1.3], size: 0.6}
      - {generate: rope, from: [0.2, 1, 1.8], to: [1.4, 1, 1.8]}
    pins: [{min: [0, 0, 0], max: [1.1, 2, 2]}]
"""


def run(*command: object) -> bytes:
    done = subprocess.run([str(word) for word in command], capture_output=True, check=False)
    assert done.returncode == 0, (command, done.stdout, done.stderr)
    return done.stdout


def checked(path: str) -> Any:
    assert b"Success!" in run("usdchecker", "--strict", path)
    return Usd.Stage.Open(path)


def groups_of(stage: Any) -> dict[str, Any]:
    prims = stage.GetPrimAtPath("/silt/groups").GetChildren()
    return {prim.GetAttribute("silt:name").Get(): prim for prim in prims}


def vectors(rows: list[dict[str, str]], prefix: str) -> list[Any]:
    return [Gf.Vec3f(*(float(row[prefix + axis]) for axis in "xyz")) for row in rows]


def check_sizes(stage: Any, frame: int) -> None:
    for prim in stage.Traverse():
        shape = UsdGeom.PointBased(prim)
        if not shape:
            continue
        count = len(shape.GetPointsAttr().Get(frame))
        for attribute in prim.GetAuthoredAttributes():
            if attribute.GetMetadata("interpolation") == "vertex":
                assert len(attribute.Get(frame)) == count, (attribute, frame)
        own = UsdGeom.Boundable.ComputeExtentFromPlugins(shape, frame)
        for ours, theirs in zip(shape.GetExtentAttr().Get(frame), own, strict=True):
            assert count == 0 or Gf.IsClose(ours, theirs, 1e-5), (prim, frame, ours, theirs)
        if mesh := UsdGeom.Mesh(prim):
            corners = mesh.GetFaceVertexIndicesAttr().Get(frame)
            sizes = mesh.GetFaceVertexCountsAttr().Get(frame)
            assert UsdGeom.Mesh.ValidateTopology(corners, sizes, count)[0], (prim, frame)
        if curves := UsdGeom.BasisCurves(prim):
            assert sum(curves.GetCurveVertexCountsAttr().Get(frame)) == count


def check_particles(stage: Any, frame: int) -> None:
    with open(f"{frame}.csv", newline="") as stream:
        table = list(csv.DictReader(stream))
    for name, prim in groups_of(stage).items():
        rows = [row for row in table if row["group"] == name]
        points = UsdGeom.Points(prim.GetChild("particles"))
        assert list(points.GetIdsAttr().Get(frame)) == [int(row["id"]) for row in rows]
        assert list(points.GetPointsAttr().Get(frame)) == vectors(rows, "")
        assert list(points.GetVelocitiesAttr().Get(frame)) == vectors(rows, "v")
        later = points.ComputePointsAtTime(frame + 0.25, frame)
        for row, width in zip(rows, points.GetWidthsAttr().Get(frame), strict=True):
            assert math.isclose(width, 2 * float(row["radius"]), rel_tol=1e-7)
        for x, v, found in zip(vectors(rows, ""), vectors(rows, "v"), later, strict=True):
            assert Gf.IsClose(x + v / 4 / 24, found, 1e-6), "motion blur would be wrong"


def check_meshes(stage: Any, frame: int) -> None:
    groups = groups_of(stage)
    liquid = UsdGeom.Mesh(groups["water"].GetChild("liquid"))
    x = liquid.GetPointsAttr().Get(frame)
    corners = list(liquid.GetFaceVertexIndicesAttr().Get(frame))
    faces = [corners[at : at + 3] for at in range(0, len(corners), 3)]
    edges = Counter((face[k - 1], face[k]) for face in faces for k in range(3))
    assert all(count == 1 and edges[b, a] == 1 for (a, b), count in edges.items()), "not closed"
    volume = sum(Gf.Dot(x[a], Gf.Cross(x[b], x[c])) for a, b, c in faces) / 6
    count = UsdGeom.Points(groups["water"].GetChild("particles")).GetPointCount(frame)
    assert abs(volume / count / 0.04**3 - 1) < 0.05
    falling = Gf.Vec3f(1, -9.81 * frame / 24, 0)
    assert all(Gf.IsClose(v, falling, 0.05) for v in liquid.GetVelocitiesAttr().Get(frame))
    blue = Gf.Vec3f(0.05127, 0.21586, 1)
    assert all(Gf.IsClose(c, blue, 1e-4) for c in liquid.GetDisplayColorAttr().Get(frame))

    particles = UsdGeom.Points(groups["cloth"].GetChild("particles"))
    assert particles.ComputeVisibility(frame) == "invisible"
    sheet = UsdGeom.Mesh(groups["cloth"].GetChild("mesh"))
    rope = UsdGeom.BasisCurves(groups["cloth"].GetChild("curves"))
    assert not sheet.GetFaceVertexIndicesAttr().ValueMightBeTimeVarying()
    uvs = UsdGeom.PrimvarsAPI(sheet).GetPrimvar("st").Get(frame)
    assert len(uvs) == 3 * sheet.GetFaceCount(frame)
    assert list(rope.GetCurveVertexCountsAttr().Get(frame)) == [21]
    moving = [
        dict(zip(s.GetPointsAttr().Get(frame), s.GetVelocitiesAttr().Get(frame), strict=True))
        for s in (particles, sheet, rope)
    ]
    assert set(moving[0]) == set(moving[1]) | set(moving[2])
    assert all(Gf.IsClose(v, moving[0][x], 1e-3) for x, v in (moving[1] | moving[2]).items())


def alike(a: Any, b: Any) -> bool:
    """Interpolating between equal samples may round."""
    if a == b or isinstance(a, str | int):
        return bool(a == b)
    if isinstance(a, float):
        return math.isclose(a, b, rel_tol=1e-6)
    return len(a) == len(b) and all(alike(a[k], b[k]) for k in range(len(a)))


def check_same(whole: Any, other: Any, frames: range) -> None:
    for prim in whole.Traverse():
        for attribute in prim.GetAuthoredAttributes():
            twin = other.GetAttributeAtPath(attribute.GetPath())
            assert all(alike(attribute.Get(at), twin.Get(at)) for at in frames), attribute


def check_a_shot() -> None:
    Path("s.yaml").write_text(MIXED)
    run(SILT, "run", "s.yaml", "--frames", 9, "--export", "%d.csv")
    run(SILT, "run", "s.yaml", "--frames", 9, "--export", "whole.usda")
    stage = checked("whole.usda")
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode()) == (0, 8)
    assert stage.GetTimeCodesPerSecond() == 24
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Y", 1)
    sparks = UsdGeom.Points(groups_of(stage)["sparks"].GetChild("particles"))
    assert [sparks.GetPointCount(frame) > 0 for frame in (0, 3, 8)] == [False, True, False]
    for frame in range(9):
        check_sizes(stage, frame)
        check_particles(stage, frame)
        check_meshes(stage, frame)

    run(SILT, "run", "s.yaml", "--frames", 2, "--export", "a.usda", "--checkpoint", "c")
    run(SILT, "run", "s.yaml", "--frames", "2:8", "--export", "b.usda", "--resume", "c")
    run("usdstitch", "--out", "joined.usdc", "a.usda", "b.usda")
    check_same(stage, checked("joined.usdc"), range(9))
    run(SILT, "run", "s.yaml", "--frames", "4:4", "--export", "f_%d.usda", "--resume", "c")
    check_same(stage, checked("f_4.usda"), range(4, 5))


def check_names() -> None:
    group = {"solver": "vfx", "sources": [{"fill": "box", "count": 1}]}
    groups = dict.fromkeys(NAMES, group)
    Path("n.yaml").write_text(json.dumps({"groups": groups}, ensure_ascii=False), "utf-8")
    run(SILT, "run", "n.yaml", "--frames", 1, "--export", "names.usda")
    stage = checked("names.usda")
    assert sorted(groups_of(stage)) == sorted(NAMES)


def miss_in_pixels(dimensions: int, width: int, height: int, camera: str) -> float:
    """From the middle of a small particle in a picture, to where USD's camera projects it."""
    point = [0.8, 0.3, 0.65][:dimensions]
    Path("c.yaml").write_text(
        f"dimensions: {dimensions}\nsize: [{width}, {height}]\n{camera}\ngroups: {{a: {{solver: "
        f"vfx, radius: 0.015, sources: [{{file: one.csv}}]}}}}"
    )
    Path("one.csv").write_text(",".join("xyz"[:dimensions]) + "\n" + str(point)[1:-1] + "\n")
    options = ["--frames", "6:6", "--transparent", "--supersample", 4, "--force"]
    run(SILT, "record", "c.yaml", "-o", "c.png", "--export", "c.usda", *options)
    alpha = run("ffmpeg", "-i", "c.png", "-f", "rawvideo", "-pix_fmt", "rgba", "-")[3::4]
    drawn = (
        sum(a * (at % width + 0.5) for at, a in enumerate(alpha)) / sum(alpha),
        sum(a * (at // width + 0.5) for at, a in enumerate(alpha)) / sum(alpha),
    )
    stage = checked("c.usda")
    stage.Reload()
    frustum = UsdGeom.Camera(stage.GetPrimAtPath("/silt/camera")).GetCamera(6).frustum
    particles = UsdGeom.Points(stage.GetPrimAtPath("/silt/groups/a/particles"))
    x = Gf.Vec3d(particles.GetPointsAttr().Get(6)[0])
    assert frustum.Intersects(x)
    seen = (frustum.ComputeViewMatrix() * frustum.ComputeProjectionMatrix()).Transform(x)
    return math.dist(drawn, ((1 + seen[0]) / 2 * width, (1 - seen[1]) / 2 * height))


def check_cameras() -> None:
    moving = "{keyframes: [{time: 0, value: [2, 1, 3]}, {time: 1, value: [-3, 2, 1]}]}"
    worst = max(
        miss_in_pixels(3, 320, 180, ""),
        miss_in_pixels(3, 150, 260, f"camera: {{position: {moving}, fov: 50}}"),
        miss_in_pixels(3, 320, 180, "camera: {position: [0.5, 3, 0.5], target: [0.5, 0, 0.5]}"),
        miss_in_pixels(3, 320, 180, "camera: {position: [2, 2, 3], projection: orthographic}"),
        miss_in_pixels(2, 320, 180, ""),
        miss_in_pixels(2, 150, 260, "camera: {target: [0.7, 0.4], span: 0.8}"),
    )
    print(f"USD's camera is within {worst:.3f} pixels of the picture's.")
    assert worst < 0.1


def check_examples() -> None:
    for name in ("torn_sheet", "rubber", "forest"):
        run(SILT, "run", EXAMPLES / f"{name}.yaml", "--frames", 2, "--export", f"{name}.usda")
        stage = checked(f"{name}.usda")
        check_sizes(stage, 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        check_a_shot()
        check_names()
        check_cameras()
        check_examples()
    print("OpenUSD accepts every file, and reads back what silt simulated.")
