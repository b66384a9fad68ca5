"""Fields, parameters and measurements."""

import numpy as np
import pytest
import silt
from conftest import BACKENDS


def test_fields_are_copies_with_their_own_types(world, dots):
    position = dots["position"]
    assert (position.shape, position.dtype) == ((4, 3), np.float32)
    assert (dots["id"].dtype, dots["radius"].shape) == (np.uint32, (4,))
    position[:] = 0
    assert dots["position"][:, 0] == pytest.approx([0.2, 0.4, 0.6, 0.8])
    assert list(dots.read()) == dots.fields == list(dots)
    kept = dots["position"]
    world.close()
    assert kept[3, 0] == np.float32(0.8)


@pytest.mark.parametrize("backend", BACKENDS)
def test_written_values_reach_the_particles_of_their_ids_after_sorts(backend):
    with silt.World(dimensions=2, gravity=[0, 0], backend=backend) as world:
        balls = world.add_group("balls", "elastic", sources=[{"fill": "box", "count": 200}])
        balls["velocity"] = [0.1, 0]
        world.step(3)
        balls.remove(range(0, 200, 2))
        assert np.array_equal(balls["id"], range(1, 200, 2))
        place = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 10)] * 2), -1).reshape(-1, 2)
        velocity = np.random.default_rng(1).uniform(-0.1, 0.1, (2, 100)).T  # not contiguous
        balls.write(position=place, velocity=velocity)
        world.step(seconds=0.1)
        assert balls["position"][:, :2] == pytest.approx(place + 0.1 * velocity, abs=1e-5)


def test_a_tree_keeps_its_links_and_sways_when_it_is_given_a_velocity(world):
    tree = world.add_group("tree", "verlet", sources=[{"generate": "trees", "count": 1}])
    before = tree.read()
    tree["velocity"] = [1, 0]
    world.step()
    assert np.array_equal(tree["parent"], before["parent"])
    assert (tree["position"] - before["position"])[:, 0].mean() > 0.001


# Without parents, verlet's particles are roots, which stay where they are.
@pytest.mark.parametrize("solver", sorted(set(silt.solvers()) - {"verlet"}))
def test_every_solver_takes_a_new_velocity(world, solver):
    world.add_group("leader", "vfx")
    group = world.add_group("a", solver, **({"follows": "leader"} if solver == "foam" else {}))
    group.add_source(fill="box", min=[0.4, 0.4], max=[0.5, 0.5])
    world.step()
    before = group["position"][:, 0].mean()
    group["velocity"] = [0.5, 0]
    assert group.stats().momentum[0] == pytest.approx(0.5 * group.stats().mass)
    world.step()
    assert group["position"][:, 0].mean() - before == pytest.approx(0.5 / 60, rel=0.3)


@pytest.mark.parametrize(
    ("field", "values", "error", "message"),
    [
        ("velocity", np.zeros((3, 3)), silt.InputError, r"shape \(4, 2\).* not \(3, 3\)"),
        ("velocity", np.zeros((4, 4)), silt.InputError, "shape"),
        ("velocity", np.zeros(12), silt.InputError, "shape"),
        ("velocity", 1, silt.InputError, "shape"),
        ("radius", np.ones((4, 1)), silt.InputError, "shape"),
        ("radius", [], silt.InputError, "shape"),
        ("radius", np.ones(4, complex), TypeError, "complex"),
        ("radius", ["1"] * 4, TypeError, "dtype"),
        ("radius", None, TypeError, "object"),
        ("radius", -1, silt.InputError, "positive"),
        ("mass", [1, 1, np.nan, 1], silt.InputError, "particle 2 is nan"),
        ("mass", 1e300, silt.InputError, "finite"),
        ("emitter", 1.5, TypeError, "integers"),
        ("emitter", -1, silt.InputError, "fit in uint32"),
        ("emitter", 2**32, silt.InputError, "fit in uint32"),
        ("id", [3, 2, 1, 0], silt.InputError, "never changes"),
        ("postion", 0, KeyError, "no vfx field 'postion'.* position"),
        (0, 0, KeyError, "no vfx field 0"),
    ],
)
def test_wrong_values_are_refused_and_change_nothing(world, dots, field, values, error, message):
    before = dots.read()
    with pytest.raises(error, match=message):
        dots[field] = values
    np.testing.assert_equal(dots.read(), before)


def test_adding_and_removing(dots):
    dots.add([0.5, 0.9], radius=0.02, mass=3, id=[40])
    dots.add(np.empty((0, 3)), radius=0.02)
    dots.remove([])
    dots.remove(1)
    assert dots["id"].tolist() == [0, 2, 3, 40]
    assert dots["mass"][-1] == 3
    with pytest.raises(ValueError, match="two particles with id 40"):
        dots.add([0.5, 0.9], radius=0.02, id=40)
    with pytest.raises(ValueError, match=r"radius must have the shape \(2,\)"):
        dots.add(np.zeros((2, 2)), radius=[1, 2, 3])
    with pytest.raises(TypeError, match="mask"):
        dots.remove(dots["mass"] > 1)
    dots.remove(dots["id"])
    assert len(dots) == 0
    assert dots["position"].shape == (0, 3)
    dots["velocity"] = [1, 0]


def test_parameters_are_a_mapping(world, dots):
    params = dots.params
    assert dict(params) == {name: p.default for name, p in silt.describe("vfx").params.items()}
    params.update({"on_hit": "stick"}, restitution=np.float32(0.25))
    assert (params["on_hit"], params["restitution"], params.get("nothing")) == ("stick", 0.25, None)
    with pytest.raises(silt.InputError, match="restitution"):
        params["restitution"] = 2
    with pytest.raises(silt.InputError, match=r"one of .*stick"):
        params["on_hit"] = "glue"
    with pytest.raises(TypeError, match="a number"):
        params["restitution"] = "0.5"
    with pytest.raises(KeyError, match="restitution"):
        params["restitusion"] = 0.5

    dots["velocity"] = [0, -3]
    world.step(20)
    assert dots.stats().max_speed == 0
    dots.set_solver("elastic")
    assert (dots.solver.name, params["restitution"]) == ("elastic", 0.25)
    assert "on_hit" not in params


def test_statistics_agree_with_the_arrays(world, dots):
    dots.write(velocity=[[1, 0], [2, 0], [0, 3], [0, -4]], mass=2)
    stats, speed = dots.stats(), dots.reduce("speed")
    assert (stats.count, stats.mass, stats.kinetic_energy) == (4, 8, 30)
    assert stats.momentum == (6, -2, 0)
    assert (speed.min, speed.mean, speed.max) == (1, 2.5, 4)
    left = world.add_probe(type="box", max=[0.5, 1])
    point = world.add_probe("point", type="point", position=[0.2, 0.5], field="velocity")
    assert left.read() == {"count": 2, "mass": 4}
    assert point.read()["vx"] == pytest.approx(1)
    left.remove()
    assert list(world.probes) == ["point"]
    dots["position"] = [0.9, 0.9]
    assert np.isnan(world.stats()["point.vx"])


def test_figures_and_heights_of_a_liquid():
    with silt.World(dimensions=2) as world:
        water = world.add_group("water", "sph", sources=[{"fill": "box", "max": [1, 0.2]}])
        gauge = world.add_probe("gauge", type="height", position=[0.5, 0])
        world.step()
        assert gauge.read()["height"] == pytest.approx(0.2, abs=0.01)
        row = world.stats()
        assert water.figures() == pytest.approx(
            {f: row[f"water.{f}"] for f in water.solver.figures}
        )
        assert water.figures()


def test_hits(world, dots):
    dots.watch_hits(1)
    dots["velocity"] = [[0, 0], [0, -6], [0, 0], [0, 0]]
    world.step(seconds=0.1)
    (hit,) = dots.hits()
    assert (hit["id"], hit["collider"]) == (1, 0)
    assert [*hit["position"], *hit["normal"], hit["speed"]] == pytest.approx(
        [0.4, 0, 0, 0, 1, 0, 6], abs=1e-3
    )


def test_groups_push_each_other_once_they_touch(world, dots):
    other = world.add_group("other", "vfx")
    other.add([0.205, 0.5], radius=0.01)
    world.step()
    assert other["position"][0, 0] == pytest.approx(0.205)
    other.touch(dots)
    world.step()
    assert other["position"][0, 0] > 0.21
    with silt.World() as elsewhere, pytest.raises(ValueError, match="its own world"):
        dots.touch(elsewhere.add_group("a", "vfx"))


def test_touching_groups_bounce_if_they_are_asked_to(world):
    thrown, struck = (world.add_group(name, "vfx") for name in ("thrown", "struck"))
    thrown.add([0.481, 0.8], radius=0.01, velocity=[1, 0])
    struck.add([0.5, 0.8], radius=0.01)
    thrown.touch(struck, restitution=1)
    world.step()
    assert struck["velocity"][0, 0] == pytest.approx(1, abs=1e-3)
    with pytest.raises(ValueError, match="friction must be 0 or more"):
        thrown.touch(struck, friction=-1)


def test_extra_fields_and_a_meshs_colours(tmp_path):
    table = tmp_path / "p.csv"
    table.write_text("x,y,z,Heat (K)\n0.5,0.5,0.5,300\n")
    corners = [[0, 0, 0], [1, 0, 0], [0, 0, 1]]
    mesh = silt.Mesh(corners, [[0, 2, 1]], colors=[[1, 0.2, 0]] * 3)
    with silt.load({"groups": {"a": {"solver": "vfx", "fields": {"tag": "int"}}}}) as world:
        group = world.groups["a"]
        group.add_source(fill="box", count=1, tag=7)
        group.add_source(file=str(table), keep="all")
        group.add_emitter("mesh", mesh=mesh, color="mesh", bursts=[{"count": 1}], heat=5)
        world.step()
        assert group["tag"].tolist() == [7, 0, 0]
        assert group["heat"].tolist() == [0, 300, 5]
        assert group["color"].tolist() == [0, 0, 0x1FF3300]
