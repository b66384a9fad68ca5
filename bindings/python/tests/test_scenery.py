"""Scenes, and their colliders, emitters and forces between frames."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import silt

SQUARE = [[-9, 0, -9], [9, 0, -9], [9, 0, 9], [-9, 0, 9]]


def test_a_dict_may_hold_arrays_paths_and_any_text():
    name = 'naïve "x": [1] # 🌊'
    Path("a b é.csv").write_text("x,y\n0.25,0.5\n")
    group = {"solver": "vfx", "radius": np.float32(0.25), "sources": ({"file": Path("a b é.csv")},)}
    scene = {"dimensions": np.int64(2), "gravity": np.array([0, -1e-5]), "groups": {name: group}}
    with silt.load(scene, fps=Fraction(30000, 1001)) as world:
        assert world.groups[name].read("position", "radius")["radius"] == [0.25]
        assert (world.fps, world.gravity[1]) == (30000 / 1001, pytest.approx(-1e-5))


@pytest.mark.parametrize(
    ("scene", "options", "error", "message"),
    [
        ({"gravty": 1}, {}, silt.InputError, "^gravty: unknown key; did you mean 'gravity'"),
        ({"fps": float("nan")}, {}, silt.InputError, "^fps: expected a"),
        ({"fps": {3}}, {}, TypeError, "^fps must be a number"),
        ({}, {"overrides": {"domain.maks": 1}}, silt.InputError, "^overrides: domain.maks"),
        ({"groups": {"a": {"solver": "goo"}}}, {}, silt.SolverError, "no solver 'goo'.* sph"),
        ({"groups": {"a": {"solver": "./a.so"}}}, {}, silt.InputError, "allow_plugin=True"),
        ({}, {"backend": "metal"}, silt.InputError, "one of auto, compute, fragment"),
        ({}, {"device": 63}, silt.Error, "63"),
        ({}, {"count": 5}, silt.InputError, "bench.count"),
        ("missing.yaml", {}, silt.InputError, "missing.yaml"),
        ("a\0b", {}, ValueError, "null"),
        (7, {}, TypeError, "a path or a dict"),
    ],
)
def test_a_wrong_scene_says_why(scene, options, error, message):
    with pytest.raises(error, match=message):
        silt.load(scene, **options)


def test_warnings_point_at_the_caller(dots):
    with pytest.warns(silt.SiltWarning, match="outside the domain") as caught:
        dots.add_source(fill="box", min=[0.9, 0.9], max=[1.1, 1.1])
    assert caught[0].filename == __file__


def test_a_refused_addition_changes_nothing(world, dots):
    world.add_force("air", type="drag")
    with pytest.raises(ValueError, match="did you mean 'radius'"):
        world.add_collider("ball", shape="sphere", radios=1)
    with pytest.raises(ValueError, match="already"):
        world.add_force("air", type="drag")
    with pytest.raises(ValueError, match="already"):
        world.add_group("dots", "sph")
    with pytest.raises(KeyError, match="no group 'water'; there are: dots"):
        world.groups["water"]
    assert (len(world.colliders), len(world.forces), len(world.groups)) == (0, 1, 1)


def test_a_collider_that_is_moved_pushes_and_one_that_is_placed_does_not(world, dots):
    wall = world.add_collider(shape="box", size=[0.02, 1], position=[0.1, 0.5], measure=True)
    assert world.colliders["collider_1"] is wall
    wall.position = [0.3, 0.5]
    world.step()
    assert dots.stats().max_speed == 0
    wall.move([0.42, 0.5])
    world.step()
    assert wall.position == pytest.approx((0.42, 0.5, 0))
    assert dots["position"][1, 0] > 0.43
    assert wall.impulse[0] == pytest.approx(-dots.stats().momentum[0], rel=1e-4)


def test_a_new_motion_starts_from_the_present_pose(world):
    box = world.add_collider(shape="box", velocity=[1, 0], spin=30)
    world.step(seconds=1)
    box.velocity = [0, 2]
    world.step(seconds=1)
    assert (*box.position, box.rotation[2]) == pytest.approx((1, 2, 0, 60))
    box.set(keyframes=[{"time": 0}, {"time": 2, "position": [3, 2]}])
    world.step(seconds=1)
    assert (*box.position, box.rotation[2]) == pytest.approx((2, 2, 0, 60))


def test_a_body_can_be_put_back_at_its_start():
    with silt.World(dimensions=2) as world:
        ball = world.add_collider(shape="circle", radius=0.1, mass=1, position=[0.5, 0.8])
        world.step(10)
        fallen = ball.position
        assert fallen[1] < 0.7
        ball.set(position=[0.5, 0.8], velocity=[0, 0])
        world.step(10)
        assert ball.position == pytest.approx(fallen)


@pytest.mark.parametrize("rotation", [(10, 20, 30), (-170, -80, 100), (0, 0, 0), (90, 45, -90)])
def test_rotations_read_back(rotation):
    with silt.World() as world:
        box = world.add_collider(shape="box", rotation=rotation)
        assert box.rotation == pytest.approx(rotation, abs=1e-3)


def test_attributes_are_checked_and_read_back(world, dots):
    ball = world.add_collider("ball", shape="circle", radius=0.1, groups="dots")
    assert (ball.shape, ball.friction, ball.groups) == ("sphere", None, ("dots",))
    ball.set(shape="box", size=[0.5, 0.25], color="#ff0000", friction=0.5, groups=None, scale=2)
    assert (ball.size[:2], ball.color, ball.scale) == ((0.5, 0.25), (1, 0, 0), (2, 2, 2))
    for key, value, error in [
        ("size", [-1, 1], ValueError),
        ("size", [1], ValueError),
        ("radius", "big", TypeError),
        ("visible", 1, TypeError),
        ("groups", ["dost"], KeyError),
        ("position", [np.inf, 0], ValueError),
        ("radios", 1, AttributeError),
    ]:
        with pytest.raises(error):
            setattr(ball, key, value)
    with pytest.raises(KeyError, match="radius"):
        ball.set(radios=1)
    ball.set(points=[[0, 0], [0.1, 0], [0, 0.1]])
    assert (ball.shape, ball.friction, ball.groups) == ("mesh", 0.5, None)


def test_meshes_come_from_arrays_and_can_be_replaced():
    sheet = np.array(SQUARE, float)
    with silt.World() as world:
        mesh = silt.Mesh(sheet / 9 + [0, 0.3, 0], [[0, 1, 2, 3]])
        floor = world.add_collider(shape="mesh", mesh=mesh)
        drop = world.add_group("drop", "vfx", params={"restitution": 0})
        drop.add([0.5, 0.5, 0.4], radius=0.01)
        world.step(30)
        assert drop["position"][0, 1] == pytest.approx(0.31, abs=1e-3)
        floor.set(mesh=silt.Mesh(sheet / 9 + [0, 0.2, 0], [[0, 1, 2], [0, 2, 3]]))
        world.step(30)
        assert drop["position"][0, 1] == pytest.approx(0.21, abs=1e-3)
        with pytest.raises(silt.InputError):
            world.add_collider(shape="mesh", mesh=silt.Mesh(sheet, [[0, 1, 4]]))
        with pytest.raises(silt.InputError):
            floor.set(mesh=silt.Mesh(sheet, [[0, 1]]))
    with pytest.raises(ValueError, match=r"\(n, 3\)"):
        silt.Mesh(sheet.ravel(), [[0, 1, 2]])


@pytest.mark.parametrize("given", [False, True])
def test_a_deforming_mesh_lifts_what_is_on_it(given):
    poses = [np.array(SQUARE) / 9 + [0, 0.3 + 0.01 * k, 0] for k in range(11)]
    mesh = silt.Mesh(poses[0], [[0, 1, 2, 3]])
    with silt.World() as world:
        floor = world.add_collider(shape="mesh", mesh=mesh if given else mesh.animated(poses, 60))
        drop = world.add_group("drop", "vfx", params={"restitution": 0})
        drop.add([0.5, 0.31, 0.4], radius=0.01)
        for pose in poses[1:]:
            if given:
                floor.deform(pose)
            world.step()
        assert drop["position"][0, 1] == pytest.approx(0.41, abs=1e-3)
        assert drop["velocity"][0, 1] == pytest.approx(0.6, abs=1e-3)
        with pytest.raises(silt.InputError, match="4 vertices" if given else "of its own"):
            floor.deform(poses[0][:3])


def test_emitters_change_between_frames(world):
    sparks = world.add_group("sparks", "vfx", radius=0.02)
    source = sparks.add_emitter("point", rate=60, position=[0.2, 0.2])
    world.step(10)
    source.set(rate=120, position=[0.7, 0.7], particle_radius=0.01)
    world.step(10)
    assert sparks["position"][:, 0] == pytest.approx([0.2] * 10 + [0.7] * 20)
    assert sparks["radius"] == pytest.approx([0.02] * 10 + [0.01] * 20)
    assert set(sparks["emitter"]) == {source.id}
    source.move([0.9, 0.7])
    source.set(rate=0, bursts=[{"time": world.time + 0.02, "count": 5}])
    world.step(3)
    assert sparks["position"][30:, 0] == pytest.approx([0.9] * 5)
    source.remove()
    assert sparks.emitters == []


def test_a_nozzle_takes_a_flow_in_place_of_its_speed(world):
    grains = world.add_group("grains", "vfx")
    tap = grains.add_emitter("nozzle", radius=0.05, speed=1, position=[0.5, 0.1])
    tap.flow = 0.2
    world.step(6)
    assert grains.reduce("vy").mean == pytest.approx(2, rel=0.01)
    tap.speed = 1
    assert (tap.emit, tap.flow, tap.speed) == ("nozzle", 0, (1, 1))


def test_forces_of_a_scene_can_be_changed():
    scene = {
        "groups": {"dot": {"solver": "vfx"}},
        "forces": {"push": {"type": "repeller", "position": [0, 0.5], "strength": 1}},
    }
    with silt.load(scene, dimensions=2, gravity=[0, 0]) as world:
        dot, push = world.groups["dot"], world.forces["push"]
        dot.add([0.5, 0.5], radius=0.01)
        push.strength *= 3
        world.step(seconds=0.1)
        push.remove()
        world.step(seconds=0.1)
        assert dot["velocity"][0] == pytest.approx([0.3, 0, 0])
        kinds = [world.add_force(type=kind).type for kind in ("drag", "repeller", "vortex")]
        assert kinds == ["drag", "repeller", "vortex"]
        assert list(world.forces) == ["force_1", "force_2", "force_3"]


def test_values_are_animated_by_a_scene_s_keys_or_by_a_call(world):
    ramp = {"keyframes": [{"time": 0, "value": 0}, {"time": 1, "value": 200}]}
    dots = world.add_group("dots", "vfx", sources=[{"emit": "point", "rate": ramp}])
    push = world.add_force(type="repeller", stop=3)
    box = world.add_collider(shape="box", position=[9, 9], remove=True)
    push.animate("strength", [(0, 1), (1, 3)])
    box.animate("rotation", [(0, 0), (1, 90)], ease="smooth")
    dots.animate("params.friction", [(0, 0), (0.2, 1)], loop=True)
    world.animate("gravity", [(0, [0, 0]), (0.4, [1, 2])], ease="step")
    world.step(seconds=0.5)
    assert len(dots["id"]) == 25
    assert (push.strength, push.stop, box.rotation[2]) == pytest.approx((2, 3, 45))
    assert (dots.params["friction"], *world.gravity) == pytest.approx((0.5, 1, 2, 0))
    push.animate("strength", None)
    world.step(seconds=0.5)
    assert push.strength == pytest.approx(2)
    assert box.removes
    with pytest.raises(silt.InputError, match="it can animate: gravity"):
        world.animate("seed", [(0, 1)])


def test_a_world_repeats_with_its_period():
    source = {"emit": "point", "position": [0.5, 0.5], "rate": 200, "speed": 1, "lifetime": 0.1}
    scene = {"groups": {"a": {"solver": "vfx", "sources": [source]}}}
    with silt.load(scene, dimensions=2) as world:
        with pytest.raises(silt.UnsupportedError, match="no period"):
            world.repeats_from()
        world.set_period(0.2)
        assert world.repeats_from() == pytest.approx(0.1)
        world.step(9)
        first = world.groups["a"]["position"]
        world.step(12)
        assert len(first) == 20
        assert np.array_equal(world.groups["a"]["position"], first)
