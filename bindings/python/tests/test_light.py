"""Light, layers and timelines."""

import os
from pathlib import Path

import numpy as np
import pytest
import silt


@pytest.fixture
def ball():
    """One ball, 4 m in front of a camera that sees 2 m in 20 pixels."""
    camera = {"position": [0, 0, 4], "target": [0, 0, 0], "projection": "orthographic", "span": 2}
    domain = {"min": [-1] * 3, "max": [1] * 3}
    with silt.World(size=[21, 21], fps=10, camera=camera, domain=domain, shadows=False) as world:
        world.add_group("ball", "vfx").add([[0, 0, 0]], radius=0.5, velocity=[1, 0, 0])
        yield world


def test_layers_are_those_of_a_sphere(ball):
    layers = ball.draw_layers()
    assert [layer.shape[2:] for layer in layers.values()] == [(4,), (), (3,), (2,), (), ()]
    middle = {name: layer[10, 10] for name, layer in layers.items()}
    assert middle["depth"] == pytest.approx(3.5, abs=0.01)
    assert middle["normal"] == pytest.approx([0, 0, 1], abs=0.02)
    assert middle["motion"] == pytest.approx([1.05, 0], abs=0.01)
    assert (middle["id"], middle["object"], layers["id"][0, 0]) == (1, 1, 0)
    assert layers["normal"][7, 10, 1] > 0.5
    brighter = ball.draw_layers("color", exposure=1)
    assert list(brighter) == ["color"]
    assert brighter["color"][10, 10, :3] == pytest.approx(2 * middle["color"][:3], rel=0.02)
    with pytest.raises(silt.UnknownNameError):
        ball.draw_layers("colour")


def test_keywords_give_the_picture_that_a_scene_does():
    keys = {
        "exposure": 0.5,
        "tonemap": "aces",
        "bloom": True,
        "shutter": {"samples": 2},
        "floor": {"color": "#804020", "shadow_catcher": False},
    }
    source = {"fill": "box", "count": 3, "velocity": [9, 0, 0]}
    scene = {
        "size": [24, 16],
        "groups": {"a": {"solver": "vfx", "radius": 0.1, "sources": [source]}},
    }
    with silt.load(scene) as plain, silt.load(scene | keys) as told:
        assert np.array_equal(plain.draw(**keys), told.draw())
        assert not np.array_equal(plain.draw(), told.draw())
        for wrong in ({"tonemap": "agx"}, {"shutter": 180}, {"floor": {"colour": 1}}):
            with pytest.raises(silt.InputError):
                plain.draw(**wrong)
        cup = plain.add_collider(shape="box", glass=True)
        cup.shadow_catcher = True
        assert (cup.glass, cup.shadow_catcher, cup.color) == (True, True, (1, 1, 1))


def test_an_environment_from_an_array_or_a_file(ball, world):
    def behind(**environment):
        return ball.draw_layers("color", environment=environment)["color"][0, 0, :3]

    plain = behind()
    sky = np.ones((8, 16, 4))
    sky[:, 4:12, :3] = [3, 0.5, 0.25]  # the half that is towards -z
    ball.set_environment(sky)
    assert behind() == pytest.approx([3, 0.5, 0.25], rel=0.02)
    assert behind(rotation=180, exposure=-1) == pytest.approx([0.5] * 3, rel=0.02)
    assert behind(visible=False) == pytest.approx(plain, rel=0.05)
    Path("sky.hdr").write_bytes(
        b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + b"@@ \x83" * 2
    )
    ball.set_environment("sky.hdr")
    assert behind() == pytest.approx([2, 2, 1], rel=0.02)
    ball.set_environment(None)
    assert behind() == pytest.approx(plain)
    for thing, image in [(ball, sky[0]), (ball, "missing.hdr"), (world, sky)]:
        with pytest.raises(silt.InputError):
            thing.set_environment(image)
    with pytest.raises(TypeError, match="floats"):
        ball.set_environment(sky.astype(np.uint8))


def test_exr_frames_have_their_passes(ball):
    ball.record("out", 2, passes=["depth"], progress=False)
    assert sorted(os.listdir("out")) == ["frame_0000.exr", "frame_0001.exr"]
    data = Path("out/frame_0001.exr").read_bytes()
    assert data.startswith(b"v/1\x01")
    assert b"Z\0\2\0\0\0" in data[:600]
    for output, keys in [("a", {"passes": "z"}), ("a.mp4", {"format": "exr"})]:
        with pytest.raises(silt.InputError):
            ball.record(output, 1, **keys)


def test_a_timeline_brings_the_bits_back(world, dots):
    dots["velocity"] = [0.3, 0.1]
    timeline = world.create_timeline(1)
    timeline.step(3)
    third = dots["position"]
    assert (timeline.seek(9), world.frame, timeline.info.reached) == (9, 9, 9)
    assert not np.array_equal(dots["position"], third)
    assert timeline.seek(3) == 3
    assert np.array_equal(dots["position"], third)
    timeline.edit()
    assert (timeline.info.reached, timeline.info.budget) == (3, 2**20)
    assert world.create_timeline().nearest(0) == 3
    with pytest.raises(silt.StateError, match="replaced"):
        timeline.step()
