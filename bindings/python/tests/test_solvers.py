"""Solvers in Python, and plugins by path."""

import os
import runpy
import shutil
import signal
import typing
from pathlib import Path

import numpy as np
import pytest
import silt
from conftest import BACKENDS, BUILD, EXAMPLES, REPOSITORY
from silt._library import ffi
from silt._structs import members

TEMPLATE = BUILD / "plugins/template.so"
GROW = "void grow(int i) { set_size(size(i) + param.rate * world.dt); }"


def grower(source=GROW, **more):
    tables = {
        "params": [{"name": "rate", "value": 2}],
        "fields": [{"name": "size"}],
        "kernels": [{"name": "grow", "source": source, "reads": "size", "writes": ["size"]}],
    }
    return silt.Solver("grower", **tables | more)


def one_particle(world, solver):
    group = world.add_group("a", solver)
    group.add([0.5, 0.5], radius=0.01)
    return group


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_example_is_the_template_in_under_40_lines(backend):
    example = EXAMPLES / "soft_balls.py"
    assert len(example.read_text().splitlines()) < 40
    soft = runpy.run_path(example)["soft"]
    scene, results = REPOSITORY / "plugins/template/scene.yaml", []
    for options in ({"solvers": [TEMPLATE]}, {"overrides": {"groups.balls.solver": soft}}):
        with silt.load(scene, backend=backend, **options) as world:
            world.step(20)
            results.append(world.groups["balls"].read())
    assert results[0]["contacts"].max() > 2
    np.testing.assert_equal(*results)


def test_the_ways_to_name_a_plugin():
    shutil.copy(TEMPLATE, "template.so")
    for solver, options in [
        (Path("template.so"), {}),
        ("./template.so", {"allow_plugin": True}),
        ("template", {"plugin_path": "."}),
        ("template", {"solvers": ["template.so"]}),
    ]:
        with silt.load({"dimensions": 2, "groups": {"a": {"solver": solver}}}, **options) as world:
            assert world.groups["a"].params["stiffness"] == 1e5
    assert "template" in set(silt.solvers(".")) - set(silt.solvers())
    Path("junk.so").write_text("junk")
    with pytest.raises(silt.SolverError, match=r"junk\.so"):
        silt.describe("junk.so")


def test_a_plugin_can_be_overwritten_and_reloaded(world):
    shutil.copy(TEMPLATE, "template.so")
    group = one_particle(world, "template.so")
    assert world.reload() == 0
    Path("template.so").write_bytes(TEMPLATE.read_bytes().replace(b"Soft balls", b"Hard balls"))
    os.utime("template.so", (2**32, 2**32))
    assert world.reload() == 1
    assert group.solver.summary.startswith("Hard balls")


def test_every_function_of_the_descriptor(world):
    calls = []

    def plan(host, result):
        result.substeps = 4
        host.derive("rate", 3 * host.vector_param("wind")[1])

    def step(host):
        calls.append((host.substep, host.substeps, host.dt, host.reduce("size", "max")))
        host.run("grow")

    def generate(host, batch):
        batch.resize(int(host.param("beads")))
        batch["position"] = [[batch.random(0, 1), 0.5] for _ in range(batch.count)]
        batch["radius"] = batch.radius

    def prepare(host, batch):
        batch["size"][:] = batch["id"]
        batch["secret"] = [1, 2, 3, 4]

    solver = grower(
        params=[
            {"name": "rate", "flags": "derived"},
            {"name": "wind", "value": [0, 1]},
            {"name": "beads", "type": "int", "value": 1, "flags": ["source"]},
            {"name": "mode", "choices": ["slow", "fast"], "value": "fast"},
            {"name": "lit", "value": True},
        ],
        fields=[{"name": "size"}, {"name": "secret", "type": "words", "flags": "hidden"}],
        figures=[{"name": "total", "field": "size", "reduction": "sum"}],
        mass=lambda host, radius: 100 * radius,
        start=lambda host: calls.append(host.count),
        plan=plan,
        step=step,
        prepare=prepare,
        generates="row",
        generate=generate,
    )
    group = world.add_group("a", solver, radius=0.02, sources=[{"generate": "row", "beads": 3}])
    assert dict(group.params) == {"wind": (0, 1, 0), "mode": "fast", "lit": True}
    world.step(seconds=1)
    assert calls == [3, *[(i, 4, 0.25, 2 + 0.75 * i) for i in range(4)]]
    assert group["size"].tolist() == [3, 4, 5]
    assert group["mass"] == pytest.approx(2)
    assert len(set(group["position"][:, 0])) == 3
    assert group.figures() == {"total": 12}


def test_a_solver_can_be_defined_again_under_its_name(world):
    group = one_particle(world, grower())
    world.step(seconds=1)
    Path("shrink.glsl").write_text(GROW.replace("+", "- 0.25 *"))
    group.set_solver(grower(Path("shrink.glsl")))
    world.step(seconds=1)
    assert group["size"] == [1.5]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"kernels": []}, silt.SolverError, "no kernels"),
        ({"kernels": [{"name": "grow", "writes": "size"}]}, silt.SolverError, "has no source"),
        ({"kernels": [{}]}, silt.SolverError, "kernel name"),
        ({"fields": []}, silt.SolverError, "reads 'size', which is not a field"),
        ({"fields": ["size"]}, TypeError, "a dict"),
        ({"fields": {"size": {}}}, TypeError, "a list of dicts"),
        ({"fields": [{"name": "size", "typ": "int"}]}, KeyError, "size: .*'typ'.* type"),
        ({"fields": [{"name": "size", "type": "real"}]}, ValueError, "one of float, vector"),
        ({"fields": [{"name": "size", "flags": "fast"}]}, ValueError, "scratch"),
        ({"params": [{"name": "rate", "value": 2, "max": 1}]}, silt.SolverError, "default"),
        ({"params": [{"name": "rate", "value": "2"}]}, TypeError, "rate: value must be a number"),
        ({"plan": 3}, TypeError, "a function"),
        ({"paln": None, "stp": print}, KeyError, "'stp'"),
        ({"generate": print}, silt.SolverError, "generator name"),
    ],
)
def test_wrong_tables_are_refused_at_once(change, error, message):
    with pytest.raises(error, match=message):
        grower(**change)


def test_a_compile_error_gives_its_line(world):
    with pytest.raises(silt.SolverError, match=r"grow\.glsl:3.*sise"):
        one_particle(world, grower("\nvoid grow(int i) {\n set_size(sise(i));\n}"))
    assert len(world.groups) == 0


@pytest.mark.parametrize(
    ("functions", "error", "message"),
    [
        ({"plan": lambda host, plan: 1 / 0}, ZeroDivisionError, "division"),
        ({"plan": lambda host, plan: 4}, TypeError, "returns None"),
        ({"plan": lambda host: None}, TypeError, "argument"),
        ({"plan": lambda host, plan: setattr(plan, "steps", 1)}, AttributeError, "steps"),
        ({"plan": lambda host, plan: host.run("grow")}, silt.SolverError, "only in `start`"),
        ({"mass": lambda host, radius: None}, TypeError, "what mass returns"),
        ({"mass": lambda host, radius: host.reduce("size", "sum")}, ValueError, "positive"),
        ({"step": lambda host: host.run(None)}, TypeError, "a string"),
        ({"step": lambda host: 1 / host.param("rat")}, silt.SolverError, "no parameter 'rat'"),
        ({"step": lambda host: host.run("gro")}, silt.SolverError, "no kernel 'gro'"),
        ({"step": lambda host: host.fail("too hot")}, silt.UnstableError, "'a'.*too hot"),
        ({"prepare": lambda host, batch: batch["sise"]}, KeyError, "sise"),
        ({"prepare": lambda host, batch: batch.refuse("no")}, silt.InputError, "^no$"),
        ({"prepare": lambda host, batch: batch.resize(5)}, silt.StateError, "generate"),
    ],
)
def test_faults_in_a_function_come_out_of_the_call(world, functions, error, message):
    def run():
        one_particle(world, grower(**functions))
        world.step()

    with pytest.raises(error, match=message):
        run()
    world.groups["a"].set_solver(grower())
    world.step()
    assert world.frame == 1


def test_a_function_can_use_only_its_arguments_and_only_for_the_call(world):
    kept = []

    def step(host):
        kept.extend([host, host.run])
        for forbidden in (world.close, world.step, lambda: group["size"], silt.World):
            with pytest.raises(silt.StateError, match="only its arguments"):
                forbidden()

    group = one_particle(world, grower(step=step, prepare=lambda _, b: kept.append(b["mass"])))
    world.step()
    masses, host, run = kept
    masses[:] = 0
    assert group["mass"][0] > 0
    for stale in (lambda: host.dt, lambda: run("grow")):
        with pytest.raises(silt.StateError, match="only in the call"):
            stale()


def test_ctrl_c_finishes_the_frame(world):
    def step(host):
        signal.raise_signal(signal.SIGINT)
        host.run("grow")

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    group = one_particle(world, grower(step=step))
    with pytest.raises(KeyboardInterrupt):
        world.step(5, seconds=1)
    assert (world.frame, group["size"]) == (1, [2])
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_blow_up_is_raised_when_the_particles_are_next_looked_at(world):
    kernel = {"name": "burst", "reads": "velocity", "writes": "velocity"}
    kernel["source"] = "void burst(int i) { set_velocity((velocity(i) + 1e30) * 1e30); }"
    group = one_particle(world, grower(kernels=[kernel]))
    world.step()
    for look in (world.wait, lambda: group["position"], world.step):
        with pytest.raises(silt.UnstableError, match="group 'a'"):
            look()


@pytest.mark.parametrize(
    ("typed", "struct"),
    [
        (silt.Param, "silt_param"),
        (silt.Field, "silt_field"),
        (silt.Kernel, "silt_kernel"),
        (silt.Figure, "silt_figure"),
        (silt.Set, "silt_set"),
        (silt.Scalar, "silt_device_scalar"),
        (silt.Plan, "silt_plan"),
        (silt.Host, "silt_host"),
        (silt.Batch, "silt_batch"),
    ],
)
def test_the_types_promise_only_what_the_header_has(typed, struct):
    assert set(typing.get_type_hints(typed)) <= set(members(ffi.typeof(struct)))
