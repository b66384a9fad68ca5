"""Particles from particles."""

import pytest
import silt


def test_a_sub_emitter_takes_the_keys_of_a_scene(world, dots):
    sparks = world.add_group("sparks", "vfx")
    emitter = sparks.add_emitter("particles", from_="dots", when="birth", count=3)
    assert (emitter.emit, emitter.count, emitter.budget) == ("particles", 3, 1_000_000)
    world.step()
    assert sparks["position"][::3, 0] == pytest.approx(dots["position"][:, 0])
    emitter.set(count=5, budget=15)
    dots.add([0.5, 0.5], radius=0.01)
    world.step()
    with pytest.raises(silt.LimitError, match="budget of 15 particles"):
        len(sparks)


def test_a_solver_in_python_spawns(world):
    peers = []

    def spawn(host, peer):
        peers.append(peer)
        host.spawn("bud", 2 * host.count)

    cells = silt.Solver(
        "cells",
        fields=[{"name": "buds", "type": "uint"}],
        kernels=[
            {"name": "ripen", "source": "void ripen(int i) { set_buds(2u); }", "writes": "buds"},
            {"name": "bud", "source": "void bud(int parent, int nth) {}", "spawns": "buds"},
        ],
        spawn=spawn,
    )
    group = world.add_group("cells", cells)
    group.add([0.5, 0.5], radius=0.01)
    world.step(3)
    assert list(group["id"]) == list(range(27))
    assert peers == [None] * 3
