"""Closed worlds, removed things, threads and processes."""

import copy
import gc
import inspect
import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import silt

GAS = {
    "dimensions": 2,
    "groups": {"gas": {"solver": "elastic", "sources": [{"fill": "box", "count": 50, "speed": 1}]}},
}
# Something valid for each argument that has no default.
ARGUMENTS = {
    "name": "new",
    "solver": "vfx",
    "shape": "box",
    "type": "drag",
    "emit": "point",
    "path": "out.csv",
    "output": "out",
    "state": b"",
    "quantity": "x",
    "position": [0, 0],
    "radius": 1,
    "ids": [0],
    "seconds": 1,
    "key": "radius",
    "keyframes": None,
    "image": None,
    "frame": 0,
    "vertices": [[0, 0]],
}
NEED_NO_WORLD = {"name", "closed", "close", "dimensions", "fps", "frames"}


def uses_of(thing):
    """A function for each public attribute and method."""
    for name in {name for name in dir(thing) if name[0] != "_"} - NEED_NO_WORLD:

        def use(name=name):
            found = getattr(thing, name)
            if not callable(found):
                return repr(found)
            given = ARGUMENTS | {"other": thing}
            parameters = inspect.signature(found).parameters.values()
            needed = [p for p in parameters if p.default is p.empty and "*" not in str(p)]
            return found(**{p.name: given[p.name] for p in needed})

        yield use


@pytest.fixture
def things(world, dots):
    return [
        world.add_collider(shape="box"),
        world.add_force(type="drag"),
        world.add_probe(type="box"),
        dots.add_emitter("point", rate=1),
    ]


def all_raise(things, message):
    uses = [use for thing in things for use in uses_of(thing)]
    assert len(uses) > 50
    for use in uses:
        with pytest.raises(silt.StateError, match=message):
            use()


def test_everything_of_a_closed_world_raises(world, dots, things):
    timeline = world.create_timeline()
    world.close()
    world.close()
    all_raise([world, dots, timeline, *things], "closed")
    assert repr(world) == "<silt.World, closed>"


def test_everything_raises_on_another_thread(world, dots, things):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(all_raise, [world, dots, *things], "thread that made it, MainThread").result()
        assert isinstance(pool.submit(world.close).exception(), silt.StateError)
    world.step()
    assert len(dots) == 4


def test_what_was_removed_raises_even_if_its_memory_is_used_again(world, things):
    for thing in things:
        thing.remove()
    assert world.add_collider(shape="box") is not things[0]
    all_raise(things, "has been removed")


def test_worlds_and_their_parts_cannot_be_copied(world, dots, things):
    for thing in (world, dots, *things):
        with pytest.raises(TypeError, match="copied"):
            copy.copy(thing)


def test_a_world_may_be_closed_while_it_records(world, dots):
    with pytest.raises(silt.StateError, match="closed"):
        world.record("out", 5, stats="stats.csv", on_frame=silt.World.close)
    assert os.listdir("out") == ["frame_0000.png"]


def positions_after(frames):
    with silt.load(GAS) as world:
        world.step(frames)
        return world.groups["gas"]["position"]


def test_worlds_run_side_by_side_and_on_threads_of_their_own():
    expected = positions_after(20)
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(positions_after, [20] * 6))
    with silt.load(GAS) as first, silt.load(GAS, gles=True, backend="fragment") as second:
        for _ in range(20):
            first.step()
            second.step()
        results.append(first.groups["gas"]["position"])
    assert all(np.array_equal(result, expected) for result in results)


def test_a_world_lasts_as_long_as_its_parts_and_no_longer():
    gas = silt.load(GAS).groups["gas"]
    resources = gas._session.resources
    gc.collect()
    assert len(gas) == 50
    del gas
    assert resources.closed


def test_a_world_that_another_thread_collects_is_closed_by_its_own():
    worlds = [silt.load(GAS)]
    resources = worlds[0]._session.resources
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: (worlds.clear(), gc.collect())).result()
    assert not resources.closed
    silt.World().close()
    assert resources.closed


def test_a_world_is_closed_when_its_thread_ends():
    worlds = []
    thread = threading.Thread(target=lambda: worlds.append(silt.load(GAS)))
    thread.start()
    thread.join()
    assert worlds[0].closed


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_is_told_to_spawn(world):
    with (
        multiprocessing.get_context("fork").Pool(1) as pool,
        pytest.raises(silt.StateError, match="spawn"),
    ):
        pool.apply_async(positions_after, [1]).get(30)


def test_worlds_that_are_left_open_exit_quietly():
    script = f"""
import silt, threading
kept = silt.load({GAS})
kept.step()
ready = threading.Event()
def work():
    world = silt.load({GAS})
    world.step()
    ready.set()
    threading.Event().wait()
threading.Thread(target=work, daemon=True).start()
ready.wait()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
