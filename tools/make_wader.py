"""Writes examples/wader.gltf: a two-legged creature of skinned tubes, with a walk of one second."""

import base64
import json
import math
import struct
import sys
from pathlib import Path
from typing import Any

Point = tuple[float, float, float]
Ring = tuple[float, float, float, str, str]  # x, y, radius, and the two joints that share it

SIDES, KEYS = 14, 24
# Each joint's parent, its place, the axis that it swings about, and its swing in degrees: the mean,
# the amplitude, the cycles in a stride and the phase.
JOINTS: dict[str, tuple[str, Point, int, tuple[float, float, int, float]]] = {
    "hips": ("", (0, 0.36, 0), 0, (0, 4, 1, 0.25)),
    "neck": ("hips", (0.13, 0.42, 0), 2, (-6, 9, 2, 0.1)),
    "head": ("neck", (0.21, 0.58, 0), 2, (6, -9, 2, 0.1)),
    "tail": ("hips", (-0.14, 0.34, 0), 1, (0, 16, 1, 0)),
    "tip": ("tail", (-0.3, 0.22, 0), 1, (0, 28, 1, -0.2)),
    "thigh_l": ("hips", (0, 0.35, 0.075), 2, (6, 26, 1, 0)),
    "shin_l": ("thigh_l", (0.02, 0.19, 0.075), 2, (-22, -22, 1, 0.25)),
    "thigh_r": ("hips", (0, 0.35, -0.075), 2, (6, 26, 1, 0.5)),
    "shin_r": ("thigh_r", (0.02, 0.19, -0.075), 2, (-22, -22, 1, 0.75)),
}
BODY: list[Ring] = [
    (-0.46, 0.11, 0.01, "tip", "tip"),
    (-0.38, 0.15, 0.025, "tip", "tip"),
    (-0.3, 0.22, 0.035, "tip", "tail"),
    (-0.22, 0.29, 0.05, "tail", "tail"),
    (-0.14, 0.34, 0.075, "tail", "hips"),
    (-0.05, 0.37, 0.1, "hips", "hips"),
    (0.05, 0.385, 0.098, "hips", "hips"),
    (0.13, 0.42, 0.066, "hips", "neck"),
    (0.175, 0.48, 0.04, "neck", "neck"),
    (0.19, 0.55, 0.033, "neck", "head"),
    (0.22, 0.6, 0.045, "head", "head"),
    (0.27, 0.615, 0.047, "head", "head"),
    (0.32, 0.6, 0.026, "head", "head"),
    (0.4, 0.575, 0.008, "head", "head"),
]
EYE: list[Ring] = [
    (0.265, 0.62 + 0.01 * k, 0.015 - 0.003 * k * k, "head", "head") for k in range(3)
]


def leg(thigh: str, shin: str) -> list[Ring]:
    return [
        (-0.005, 0.4, 0.03, thigh, thigh),
        (0, 0.34, 0.058, thigh, thigh),
        (0.012, 0.26, 0.044, thigh, thigh),
        (0.02, 0.19, 0.03, thigh, shin),
        (0.005, 0.11, 0.025, shin, shin),
        (0.005, 0.055, 0.028, shin, shin),
        (0.04, 0.035, 0.028, shin, shin),
        (0.095, 0.03, 0.016, shin, shin),
    ]


positions: list[Point] = []
joints: list[tuple[int, ...]] = []
weights: list[tuple[float, ...]] = []
faces: list[tuple[int, ...]] = []
data = bytearray()
views: list[dict[str, int]] = []
accessors: list[dict[str, Any]] = []


def add_tube(rings: list[Ring], z: float) -> None:
    """A closed tube, with each ring square to the line through those beside it."""
    first = len(positions)
    for k, (x, y, radius, *held) in enumerate(rings):
        before, after = rings[max(k - 1, 0)], rings[min(k + 1, len(rings) - 1)]
        slope = math.atan2(after[1] - before[1], after[0] - before[0])
        for side in range(SIDES):
            up = radius * math.cos(math.tau * side / SIDES)
            out = radius * math.sin(math.tau * side / SIDES)
            positions.append((x - up * math.sin(slope), y + up * math.cos(slope), z + out))
            joints.append((*dict.fromkeys(list(JOINTS).index(name) for name in held), 0, 0, 0)[:4])
            weights.append((1, 0, 0, 0) if held[0] == held[1] else (0.5, 0.5, 0, 0))
            a, b = first + k * SIDES + side, first + k * SIDES + (side + 1) % SIDES
            if k:
                faces.extend([(a - SIDES, b - SIDES, b), (a - SIDES, b, a)])
    last = len(positions) - SIDES
    for k in range(1, SIDES - 1):
        faces.extend([(first, first + k + 1, first + k), (last, last + k, last + k + 1)])


def store(rows: list[Any], kind: str, code: str = "f") -> int:
    flat = [value for row in rows for value in row]
    packed = struct.pack(f"<{len(flat)}{code}", *flat)
    views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
    data.extend(packed + bytes(-len(packed) % 4))
    component = {"f": 5126, "H": 5123}[code]
    accessor = {"bufferView": len(accessors), "componentType": component, "type": kind}
    columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}{code}", packed), strict=True))
    bounds = {"min": list(map(min, columns)), "max": list(map(max, columns))}
    accessors.append(accessor | bounds | {"count": len(rows)})
    return len(accessors) - 1


def swing(name: str, time: float) -> list[float]:
    _, _, axis, (mean, amplitude, cycles, phase) = JOINTS[name]
    half = math.radians(mean + amplitude * math.sin(math.tau * (cycles * time + phase))) / 2
    return [math.sin(half) * (k == axis) for k in range(3)] + [math.cos(half)]


def node(name: str) -> dict[str, Any]:
    parent, place = JOINTS[name][:2]
    origin = JOINTS[parent][1] if parent else (0, 0, 0)
    children = [k for k, joint in enumerate(JOINTS.values()) if joint[0] == name]
    own = {"name": name, "translation": [a - b for a, b in zip(place, origin, strict=True)]}
    return {**own, "children": children} if children else own


add_tube(BODY, 0)
for way, suffix in ((1, "l"), (-1, "r")):
    add_tube(leg(f"thigh_{suffix}", f"shin_{suffix}"), 0.075 * way)
    add_tube(EYE, 0.035 * way)
times = [k / KEYS for k in range(KEYS + 1)]
clock = store([[time] for time in times], "SCALAR")
skin = {"JOINTS_0": store(joints, "VEC4", "H"), "WEIGHTS_0": store(weights, "VEC4")}
primitive = {
    "attributes": {"POSITION": store(positions, "VEC3"), **skin},
    "indices": store([[corner] for face in faces for corner in face], "SCALAR", "H"),
}
unbind = [
    [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1] for _, (x, y, z), _, _ in JOINTS.values()
]
turns = [store([swing(name, time) for time in times], "VEC4") for name in JOINTS]
walk = {
    "name": "walk",
    "samplers": [{"input": clock, "output": turn} for turn in turns],
    "channels": [
        {"sampler": k, "target": {"node": k, "path": "rotation"}} for k in range(len(JOINTS))
    ],
}
document = {
    "asset": {"version": "2.0"},
    "scene": 0,
    "scenes": [{"nodes": [0, len(JOINTS)]}],
    "nodes": [*map(node, JOINTS), {"name": "wader", "mesh": 0, "skin": 0}],
    "meshes": [{"primitives": [primitive]}],
    "skins": [{"joints": list(range(len(JOINTS))), "inverseBindMatrices": store(unbind, "MAT4")}],
    "animations": [walk],
    "accessors": accessors,
    "bufferViews": views,
}
document["buffers"] = [
    {
        "byteLength": len(data),
        "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode(),
    }
]
Path(sys.argv[1]).write_text(json.dumps(document, separators=(",", ":")) + "\n")
