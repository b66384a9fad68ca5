"""Solvers in Python with elements, generators and peers."""

import numpy as np
import pytest
import silt
from conftest import BACKENDS

NET = """
#if defined(KERNEL_stretch)
void stretch(int e) {
    ivec4 ends = corners_of_springs(e);
    vec d = position(ends.y) - position(ends.x);
    set_pull(param.stiffness * (1.0 - rest_length(e) / length(d)) * d);
}
#else
void advance(int i) {
    vec force = vec(0.0);
    for_springs(e, corner, i) { force += corner == 0 ? pull(e) : -pull(e); }
    vec v = velocity(i) + force / mass(i) * world.dt;
    set_velocity(v);
    set_position(position(i) + v * world.dt);
}
#endif
"""
SQUARE = np.array([[0.2, 0.2, 0.5], [0.8, 0.2, 0.5], [0.2, 0.8, 0.5], [0.8, 0.8, 0.5]])


def make_dumbbell(host, batch):
    batch.resize(2)
    batch["position"], batch["radius"], batch["mass"] = SQUARE[:2], batch.radius, 2
    batch.elements("springs", [[0, 1]])
    batch["rest_length"] = host.param("length")


def make_skin(host, batch):
    mesh = batch.mesh
    batch.resize(len(mesh.points))
    batch["position"], batch["radius"] = mesh.points, batch.radius
    batch.elements("skin", mesh.faces)
    batch.texture_coordinates(mesh.uvs)


def net(dumbbell=make_dumbbell):
    spring_fields = [{"name": "rest_length"}, {"name": "pull", "type": "vector"}]
    return silt.Solver(
        "net",
        params=[
            {"name": "stiffness", "value": 100},
            {"name": "length", "value": 0.5, "flags": "source"},
        ],
        sets=[
            {
                "name": "springs",
                "kind": "elements",
                "corners": 2,
                "flags": "drawn",
                "fields": spring_fields,
            },
            {"name": "skin", "kind": "elements", "corners": 3, "flags": "drawn"},
        ],
        kernels=[
            {
                "name": "stretch",
                "source": NET,
                "reads": "position springs.corners rest_length",
                "writes": "pull",
                "over": "springs",
            },
            {
                "name": "advance",
                "source": NET,
                "reads": "position velocity mass springs.incidence pull",
                "writes": "position velocity",
            },
        ],
        generators=[
            {"name": "dumbbell", "generate": dumbbell, "keys": ["length"]},
            {"name": "skin", "generate": make_skin, "keys": [], "flags": "takes_mesh"},
        ],
        plan=lambda host, plan: setattr(plan, "substeps", 50),
    )


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_spring_keeps_its_period_through_a_checkpoint_and_a_new_build(backend):
    with silt.World(gravity=[0, 0, 0], backend=backend) as world:
        group = world.add_group("a", net(), sources=[{"generate": "dumbbell", "length": 0.4}])
        world.step(4)
        state = world.save()
        world.step(3)
        world.restore(state)
        group.set_solver(net())
        world.step(8)
        ends = group["position"]
        assert ends[1, 0] - ends[0, 0] == pytest.approx(0.4 + 0.2 * np.cos(10 * 12 / 60), abs=1e-3)
        assert group.surface().edges.tolist() == [[0, 1]]


def test_a_generator_is_given_a_welded_mesh_with_its_seams():
    corners = SQUARE[[0, 1, 2, 1, 3, 2]]
    uvs = np.arange(12).reshape(6, 2) / 16
    mesh = silt.Mesh(corners, [[0, 1, 2], [3, 4, 5]], uvs)
    with silt.World(size=[32, 32], background="#000000") as world:
        group = world.add_group("a", net(), sources=[{"generate": "skin", "mesh": mesh}])
        surface = group.surface()
        assert len(group) == 4
        assert surface.positions[surface.triangles.ravel()] == pytest.approx(corners)
        assert surface.uvs.tolist() == uvs.reshape(2, 3, 2).tolist()
        assert surface.normals == pytest.approx(np.tile([0, 0, 1], (4, 1)))
        assert world.draw()[16, 16, 0] > 50


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda batch: batch["rest_length"], "call elements"),
        (lambda batch: batch.elements("spring", [[0, 1]]), "springs"),
        (lambda batch: batch.elements("springs", [[0, 1, 1]]), r"shape \(n, 2\)"),
        (lambda batch: batch.elements("springs", [[0, 2]]), "names particle 2"),
        (lambda batch: batch.texture_coordinates([]), "call elements"),
        (lambda batch: batch.mesh, "takes_mesh"),
    ],
)
def test_mistakes_with_elements_are_named(world, mistake, message):
    def generate(host, batch):
        batch.resize(2)
        batch["position"], batch["radius"] = [[0.2, 0.2], [0.4, 0.2]], 0.01
        mistake(batch)

    with pytest.raises(silt.Error, match=message):
        world.add_group("a", net(generate), sources=[{"generate": "dumbbell"}])


def test_a_solver_couples_with_a_peer(world, dots):
    blow = """void blow(int j) {
        for_particles_near(i, peer_position(j)) {
            if (distance(position(i), peer_position(j)) < 0.15) { kick_peer(vec(0.0, world.dt)); }
        }
    }"""
    seen = []

    def plan_coupling(host, peer, plan):
        plan.reach = 0.15
        seen.append((peer.name, peer.solver, peer.count, peer.friction, np.isnan(peer.param("x"))))

    fan = silt.Solver(
        "fan",
        sets=[{"name": "others", "kind": "peers"}],
        kernels=[
            {
                "name": "blow",
                "source": blow,
                "reads": "position peer.position peer.neighbors",
                "writes": "peer.motion",
                "over": "others",
            }
        ],
        plan_coupling=plan_coupling,
        couple=lambda host, peer: host.run("blow"),
    )
    group = world.add_group("fan", fan)
    group.add([0.3, 0.45], radius=0.01)
    group.touch(dots, friction=0.5)
    world.step(3)
    assert seen[0] == ("dots", "vfx", 4, 0.5, True)
    assert dots["velocity"][:, 1] == pytest.approx([0.05, 0.05, 0, 0], rel=0.02)
