"""Judges a scene's schema by python3-jsonschema, and against silt's own reader.

check_schema.py SCHEMA REPOSITORY [LIBRARY]. Given libsilt-io, it tries every key with many values.
"""

import copy
import ctypes
import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jsonschema
import yaml


class Loader(yaml.CSafeLoader):  # type: ignore[misc]
    """Editors read YAML 1.2, in which 1e-3 is a number."""


Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?[0-9.]+[eE][-+]?[0-9]+$"), list("-+0123456789.")
)


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    assert len(dict(pairs)) == len(pairs), f"a key is repeated among {[key for key, _ in pairs]}"
    return dict(pairs)


TEXT = Path(sys.argv[1]).read_text()
SCHEMA = json.loads(TEXT, object_pairs_hook=without_repeats)
DEFINED = SCHEMA["definitions"]
ROOT = Path(sys.argv[2])
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)


def fault_of(scene: object) -> str:
    error = jsonschema.exceptions.best_match(VALIDATOR.iter_errors(scene))
    return f"{list(error.absolute_path)}: {error.message[:300]}" if error else ""


def check_whole() -> None:
    used = set(re.findall(r'"#/definitions/([^"]*)"', TEXT))
    assert not used - DEFINED.keys(), used - DEFINED.keys()
    keys = [
        name
        for name in DEFINED
        if re.fullmatch(r"(?!solver|keys|is|fields|quantities)\w+\.\w+", name)
    ]
    assert len(keys) > 200
    for name in keys:
        assert DEFINED[name].get("description"), f"io/schema/glossary.c does not describe {name}"
    for file in (ROOT / "io/scene").glob("*.c"):
        for key in re.findall(r'(?:node_find|file_key)\([^"]*?, "(\w+)"\)', file.read_text()):
            assert f'"{key}":' in TEXT, f"{file.name} reads `{key}`, which the schema lacks"
    viscosity = DEFINED["solver.sph"]["properties"]["params"]["properties"]["viscosity"]
    assert "(Pa s)" in viscosity["description"]
    assert viscosity["default"] == 0.001


def scenes() -> Iterator[tuple[str, Any]]:
    """The pages also have parts of scenes, which are put in their place."""
    for folder in ("examples", "plugins", "tests/released", "tests/farm"):
        for file in sorted((ROOT / folder).rglob("*.yaml")):
            yield str(file), yaml.load(file.read_text(), Loader)
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL):
            before = "groups:\n  a:\n    solver: ./any.so\n" if block.startswith("  ") else ""
            part = yaml.load(before + block, Loader)
            part = {"sources": part} if isinstance(part, list) else part
            if part and part.keys() & DEFINED["scene"]["properties"].keys():
                yield f"{page.name}: {block}", {"groups": {}} | part
            elif part and part.keys() & DEFINED["group"]["properties"].keys():
                yield f"{page.name}: {block}", {"groups": {"a": {"solver": "./any.so"} | part}}


def check_scenes() -> None:
    all_scenes = list(scenes())
    assert len(all_scenes) > 60
    faults = [f"{name}: {fault}" for name, scene in all_scenes if (fault := fault_of(scene))]
    assert not faults, "\n".join(faults)


def check_mistakes() -> None:
    """Each is tried as it should be, and then with the mistake."""
    group = "groups: {a: {solver: %s}}"
    source = group % "%s, sources: [{%s}]"
    top = group % "sph" + "\n"
    for text, right, wrong in [
        (top + "gravity: [0, -1, 0]", "gravity", "gravty"),
        (top + "fps: 30000/1001", "30000/1001", "fast"),
        (top + "background: '#102030'", "'#102030'", "#102030"),
        (top + "shutter: 0.5", "0.5", "180"),
        (top + "domain: {walls: [Open, closed]}", "Open", "soft"),
        (top + "bloom: {keyframes: [{time: 0, value: 1}]}", "value: 1", "value: -1"),
        (top + "bloom: {keyframes: [{time: 0, value: 1}]}", "bloom", "frames"),
        (top + "colliders: [{shape: Sphere, radius: 1}]", "radius", "length"),
        (top + "forces: {f: {type: wind, gusts: 1}}", "wind", "drag"),
        (top, "sph", "shp"),
        (group % "SPH, params: {viscosity: 1}", "SPH", "elastic"),
        (group % "sph, params: {viscosity: 1}", "1", "-1"),
        (group % "mpm, params: {material: snow}", "snow", "slush"),
        (group % "sph, style: {ior: 1.5}", "1.5", "[1.5]"),
        (source % ("mpm", "fill: box, material: sand"), "mpm", "sph"),
        (source % ("sph", "fill: box, count: 5"), "count", "cuont"),
        (source % ("sph", "fill: box, count: 5"), "5", "5.5"),
        (source % ("sph", "fill: box, count: 5"), "fill: box,", ""),
        (source % ("sph", "emit: cone, rate: 5"), "cone", "nozzle"),
        (source % ("sph", "file: a.csv, columns: {x: X}"), "x:", "ex:"),
        (source % ("sph, fields: [heat]", "fill: box, heat: 5"), ", fields: [heat]", ""),
        (source % ("cloth", "generate: sheet, size: [1, 1]"), "cloth", "sph"),
        (source % ("cloth", "generate: sheet, size: [1, 1]"), "sheet", "rope"),
    ]:
        assert not (fault := fault_of(yaml.load(text, Loader))), f"{text}: {fault}"
        assert fault_of(yaml.load(text.replace(right, wrong), Loader)), f"{text}, with {wrong}"


class SceneDesc(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint32),
        ("path", ctypes.c_char_p),
        ("overrides", ctypes.c_void_p),
        ("override_count", ctypes.c_size_t),
        ("allow_plugin", ctypes.c_bool),
        ("count", ctypes.c_uint32),
        ("warn", ctypes.c_void_p),
        ("user", ctypes.c_void_p),
        ("max_particles", ctypes.c_uint32),
        ("max_triangles", ctypes.c_uint32),
    )


def open_reader(library: str) -> Callable[[object], str]:
    """A function that gives the reader's message for a scene, or "" if it loads."""
    silt = ctypes.CDLL(library)
    silt.silt_registry_create.restype = silt.silt_scene_load.restype = ctypes.c_void_p
    error = ctypes.create_string_buffer(16384)
    registry = ctypes.c_void_p(silt.silt_registry_create(None, ctypes.c_size_t(0), error))
    desc = SceneDesc(
        ctypes.sizeof(SceneDesc), b"trial.json", max_particles=2000, max_triangles=9000
    )

    def read(scene: object) -> str:
        Path("trial.json").write_text(json.dumps(scene))
        loaded = silt.silt_scene_load(ctypes.byref(desc), registry, error)
        silt.silt_scene_destroy(ctypes.c_void_p(loaded))
        return "" if loaded else error.raw[4:].split(b"\0")[0].decode()

    return read


def places() -> Iterator[tuple[dict[str, Any], dict[str, Any], dict[str, Any]]]:
    """A sound scene, a map within it, and the schemas of that map's keys."""
    image, mesh = str(ROOT / "examples/logo.png"), {"model": "bumpy_ball", "triangles": 20}
    Path("p.csv").write_text("x,y,z\n0.5,0.5,0.5\n")
    at = {"position": [0.5, 0.5, 0.5]}
    sources: dict[str, dict[str, Any]] = {
        "fill.box": {},
        "fill.cylinder": {"radius": 0.2, "length": 0.5},
        "fill.mesh": mesh | at | {"scale": 0.3},
        "fill.image": {"file": image, "background": "#ffffff"},
        "emitter.box": {"rate": 1, "size": [1, 1, 1], "bursts": [{"count": 1}]},
        "emitter.nozzle": {"radius": 0.2, "flow": 1},
        "emitter.mesh": mesh | {"rate": 1, "animation": "writhe"},
        "emitter.particles": {"from": "a", "when": "hit"},
        "collider.box": {},
        "collider.capsule": {},
        "collider.mesh": mesh | {"animation": "writhe"},
        "force.wind": {"velocity": [1, 0, 0]},
        "force.vortex": {},
        "force.turbulence": {},
        "force.surface": mesh,
        "force.field": {},
        "probe.point": at | {"field": "speed"},
        "probe.box": {},
    }
    for name, given in sources.items():
        part, word = name.split(".")
        one = {DEFINED[part]["required"][0]: word} | given
        group = {"solver": "vfx", "radius": 0.1}
        scene: dict[str, Any] = {"groups": {"a": group}}
        if part in ("fill", "emitter"):
            group["sources"] = [one]
        else:
            scene[f"{part}s"] = [one]
        yield scene, one, DEFINED[f"kind.{name}"]["properties"]
    for name, path, given in [
        ("scene", "", {}),
        *((name, name, {}) for name in ("domain", "bench", "floor", "shutter")),
        ("camera", "camera", {"position": [0, 0, 5], "keyframes": [{"time": 0}]}),
        ("environment", "environment", {"file": str(ROOT / "tests/fuzz/seeds/sky.hdr")}),
        ("group", "groups.a", {}),
        ("style", "groups.a.style", {}),
        ("over_life", "groups.a.style.over_life", {}),
        ("file", "groups.a.sources.", {"file": "p.csv"}),
        ("pin", "groups.a.pins.", {"min": [0, 0, 0], "max": [1, 1, 1]}),
        ("touch", "groups.a.touches", {"group": "a"}),
    ]:
        one = scene = {"groups": {"a": {"solver": "vfx"}}}
        for key in filter(None, path.split(".")):
            parent, one = one, one.setdefault(key, {})
        if path.endswith("."):
            parent[key] = [one]
        one.update(given)
        yield scene, one, DEFINED[name]["properties"]
    for solver in ("sph", "mpm", "boids"):
        one = {}
        keys = DEFINED[f"solver.{solver}"]["properties"]["params"]["properties"]
        yield {"groups": {"a": {"solver": solver, "params": one}}}, one, keys


VALUES = [
    *(-1, 0, 0.5, 1, 3, 25, 150, 300, 1e5, 1e10, True, "zz", "#102030", None),
    *([0.2, 0.3], [0.2, 0.3, 0.4], [1, 2, 3, 4, 5], {"zz": 1}),
    *({"keyframes": [{"time": 0, "value": value}]} for value in (0.5, 3, [0.2, 0.3, 0.4])),
]
# What the schema can know without looking at any other key.
PLAIN_REFUSAL = re.compile(
    "expected (a [a-z ]*number|one of|a colour|a map)|cannot be animated|unknown key"
)
# These keys have a range or a form that depends on another.
DEPENDENT = {
    "stop",
    "start",
    "strength",
    "angle",
    "preroll",
    "rate",
    "speed",
    "radius",
    "rotation",
    "spin",
}
DEPENDENT |= {"fields", "columns", "params", "animation", "limits"}


def check_against_reader(read: Callable[[object], str]) -> None:
    seen, faults, trials = set(), [], 0
    for scene, place, keys in places():
        for key in keys:
            if (name := json.dumps([key, keys[key]])) in seen:
                continue
            seen.add(name)
            before = copy.copy(place)
            for value in VALUES:
                place[key] = value
                refusal, fault = read(scene), fault_of(scene)
                trials += 1
                # An empty colour is marked, and a probe's field is checked when a world is made.
                excused = re.search("color|background|floor" if value is None else "^field$", key)
                if fault and not refusal and not excused:
                    faults.append(f"the schema refuses {place}: {fault}")
                elif not fault and PLAIN_REFUSAL.search(refusal) and key not in DEPENDENT:
                    faults.append(f"the schema accepts {place}: {refusal}")
            place.clear()
            place.update(before)
    assert trials > 4000, trials
    assert not faults, "\n".join(faults)
    print(f"The schema and the reader were compared on {trials} values of {len(seen)} keys.")


check_whole()
check_scenes()
check_mistakes()
if len(sys.argv) > 3:
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    check_against_reader(open_reader(sys.argv[3]))
