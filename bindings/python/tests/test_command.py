"""The package against the command, bit for bit."""

import json
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
import silt
from conftest import BACKENDS, command

GROUP = {"radius": [0.01, 0.02], "style": {"color": "speed"}}
SOURCES = [
    {"fill": "box", "max": [0.5, 0.5], "count": 60, "speed": 1},
    {"fill": "circle", "position": [0.7, 0.7], "radius": 0.2, "count": 20},
    {"emit": "point", "position": [0.2, 0.8], "rate": 200, "speed": 2},
]
COLLIDER = {"shape": "box", "size": [0.3, 0.05], "position": [0.7, 0.3], "spin": 90}
FORCE = {"type": "vortex", "strength": 3}
PROBE = {"type": "box", "max": [0.5, 1]}
KEYFRAMES = [{"time": 0, "span": 1}, {"time": 0.1, "span": 1.5}]
SETTING = {"dimensions": 2, "seed": 5, "frames": 6, "size": [96, 64]}
SETTING["camera"] = {"keyframes": KEYFRAMES}
SCENE = SETTING | {
    "groups": {"balls": GROUP | {"solver": "elastic", "sources": SOURCES}},
    "colliders": {"paddle": COLLIDER},
    "forces": {"swirl": FORCE},
    "probes": {"left": PROBE},
}


def built_call_by_call(backend):
    world = silt.World(backend=backend, **SETTING)
    world.add_collider("paddle", **COLLIDER)
    world.add_force("swirl", **FORCE)
    balls = world.add_group("balls", "elastic", **GROUP)
    for source in SOURCES:
        balls.add_source(**source)
    world.add_probe("left", **PROBE)
    return world


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*")}


@pytest.fixture
def scene():
    Path("scene.yaml").write_text(json.dumps(SCENE))
    return "scene.yaml"


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_path_a_dict_and_calls_all_write_the_files_of_the_command(scene, backend):
    outputs = ["--stats", "c/stats.csv", "--export", "c/%d.csv"]
    command("record", scene, "-o", "c", *outputs, "--backend", backend)
    expected = contents("c")
    assert len(expected) == 13
    worlds = [silt.load(given, backend=backend) for given in (scene, SCENE)]
    for name, world in zip("xyz", [*worlds, built_call_by_call(backend)], strict=True):
        with world:
            assert world.device.backend == backend
            world.record(name, stats=f"{name}/stats.csv", export=f"{name}/%d.csv", progress=False)
        assert contents(name) == expected


@pytest.mark.parametrize(("name", "files"), [("all.usda", 1), ("%d.usda", 6)])
def test_usd_files_are_those_of_the_command(scene, name, files):
    command("run", scene, "--export", f"c/{name}")
    with silt.load(scene) as world:
        world.run(export=f"p/{name}", progress=False)
    assert len(contents("c")) == files
    assert contents("p") == contents("c")


def test_arrays_pictures_and_statistics_are_those_of_the_command(scene):
    outputs = ["--stats", "stats.csv", "--export", "%d.csv", "--set", "forces.swirl.strength=1"]
    command("record", scene, "-o", "c", *outputs, "--seed", 9)
    with silt.load(scene, {"forces.swirl.strength": 1}, seed=9) as world:
        table = world.run(on_frame=lambda _: (world.groups["balls"].read(), world.draw()))
        fields, image, row = world.groups["balls"].read(), world.draw(), world.stats()

    exported = np.genfromtxt("5.csv", delimiter=",", names=True)
    assert np.array_equal(fields["id"], exported["id"])
    assert np.array_equal(fields["position"][:, 1], exported["y"].astype(np.float32))
    assert np.array_equal(fields["velocity"][:, 0], exported["vx"].astype(np.float32))
    png = matplotlib.image.imread("c/frame_0005.png")
    assert np.array_equal(image[..., :3], np.round(255 * png))
    stats = np.genfromtxt("stats.csv", delimiter=",", names=True, deletechars="")
    assert list(table) == list(row) == list(stats.dtype.names)
    for name, column in table.items():
        assert np.array_equal(column, stats[name])
        assert row[name] == column[-1]


def test_checkpoints_go_both_ways(scene):
    command("run", scene, "--frames", 3, "--checkpoint", "early.silt")
    command("run", scene, "--export", "whole/%d.csv")
    with silt.load(scene) as world:
        world.load_checkpoint("early.silt")
        assert world.frame == 2
        world.step()
        world.save_checkpoint("later.silt")
        state = world.save()
        world.step(7)
        world.restore(state)
        world.step(2)
        world.export("python.csv")
    command("run", scene, "--resume", "later.silt", "--export", "resumed/%d.csv")
    whole = Path("whole/5.csv").read_bytes()
    assert Path("python.csv").read_bytes() == Path("resumed/5.csv").read_bytes() == whole
