"""Solvers in Python with lattices, sets, scalars and matrices."""

import numpy as np
import pytest
import silt
from conftest import BACKENDS, BUILD, REPOSITORY

SLURRY = REPOSITORY / "plugins/slurry"


def kernel(name, source, reads, writes, **more):
    return {"name": name, "source": source, "reads": reads, "writes": writes} | more


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_slurry_in_python_gives_the_bits_of_the_plugin(backend):
    def plan(host, result):
        speed = host.param("sound_speed") + host.max_speed
        result.substeps = host.frame_time * speed / (0.4 * result.spacing)

    glsl = SLURRY / "slurry.glsl"
    vectors = [{"name": name, "type": "vector"} for name in ("momentum", "flow")]
    carried = "position velocity compression gradient"
    slurry = silt.Solver(
        "slurry",
        params=[{"name": "sound_speed", "value": 10}],
        fields=[{"name": "compression"}, {"name": "gradient", "type": "matrix", "flags": "hidden"}],
        sets=[{"name": "grid", "kind": "lattice", "fields": [{"name": "node_mass"}, *vectors]}],
        kernels=[
            kernel("spread", glsl, f"{carried} mass", "node_mass momentum", into="grid"),
            kernel("accelerate", glsl, "node_mass momentum forces colliders", "flow", over="grid"),
            kernel("advance", glsl, "position radius compression flow colliders", carried),
        ],
        plan=plan,
    )
    results, coarser = [], {"groups.slurry.radius": 0.02}
    for solver in (BUILD / "plugins/slurry.so", slurry):
        with silt.load(SLURRY / "scene.yaml", coarser, solvers=[solver], backend=backend) as world:
            world.step(10)
            results.append(world.groups["slurry"].read())
    assert results[0]["position"][:, 0].max() > 0.55
    np.testing.assert_equal(*results)


def test_a_step_can_run_levels_and_read_scalars(world):
    spread = "void spread(int i, vec to_node) { add_held(mass(i) / float(NEAR_NODES)); }"
    coarsen = """void coarsen(int n) {
        float sum = 0.0;
        for (int k = 0; k < CHILDREN; k++) { sum += finer_held(child_of(n, k)); }
        set_held(sum);
        reduce_total(sum);
        reduce_width(lattice_spacing.x);
    }"""
    count = "void count(int n) { set_runs(runs(n) + 1); reduce_all_runs(float(runs(n) + 1)); }"
    totals = []

    def plan(host, result):
        result.spacing, result.levels = 0.125, 3

    def step(host):
        host.build_lattice()
        host.run("spread")
        for level in (1, 2):
            host.run_level("coarsen", level)
            totals.append(host.reduce("total", "sum"))
        host.run("count")

    solver = silt.Solver(
        "pyramid",
        sets=[
            {"name": "grid", "kind": "lattice", "fields": [{"name": "held"}]},
            {"name": "counters", "count": 5, "fields": [{"name": "runs", "type": "int"}]},
        ],
        scalars=[{"name": "total"}, {"name": "all_runs"}, {"name": "width", "reduction": "max"}],
        figures=[{"name": name, "field": name} for name in ("width", "all_runs")],
        kernels=[
            kernel("spread", spread, "mass", "held", into="grid"),
            kernel("coarsen", coarsen, "finer.held", "held total width", over="grid"),
            kernel("count", count, "runs", "runs all_runs", over="counters"),
        ],
        plan=plan,
        step=step,
    )
    group = world.add_group("a", solver)
    group.add([[0.3, 0.3], [0.6, 0.7]], radius=0.01, mass=[2, 7])
    world.step(2)
    assert totals == pytest.approx([9] * 4)
    assert group.figures() == {"width": 0.5, "all_runs": 10}


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_matrix_is_indexed_by_row_and_then_column(dimensions):
    matrices = np.arange(2.0 * dimensions**2).reshape(2, dimensions, dimensions)
    points = np.random.default_rng(2).uniform(size=(2, dimensions))

    def prepare(host, batch):
        batch["map"] = np.eye(dimensions)
        batch["map"] += matrices

    source = "void apply(int i) { set_image(map(i) * position(i)); }"
    solver = silt.Solver(
        "mapper",
        fields=[
            {"name": "map", "type": "matrix", "flags": "hidden"},
            {"name": "image", "type": "vector"},
        ],
        kernels=[kernel("apply", source, "map position", "image")],
        prepare=prepare,
    )
    with silt.World(dimensions=dimensions) as world:
        group = world.add_group("a", solver)
        group.add(points, radius=0.01)
        group["velocity"] = np.zeros(dimensions)  # which must keep the hidden fields
        world.step()
        expected = points + np.einsum("nij,nj->ni", matrices, points)
        assert group["image"][:, :dimensions] == pytest.approx(expected, rel=1e-5)
