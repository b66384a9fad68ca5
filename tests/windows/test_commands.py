"""Every command and solver, against what the same source gives on Linux."""

import json
import shutil
from pathlib import Path

import pytest
from wine import BUILD, ROOT, Silt, as_windows, files_in, text_of, write_scene

SOLVERS = sorted(path.stem for path in BUILD.glob("lib/silt/*.so"))


def needs_compute(solver):
    sources = ROOT.glob(f"plugins/{solver}/*.c")
    return any("SILT_SOLVER_COMPUTE_ONLY" in text_of(path) for path in sources)


def test_version_help_and_solvers_are_those_of_linux(silt, linux):
    assert silt("--version") == linux("--version")
    assert "check PLUGIN.dll" in " ".join(silt("--help").split())
    assert len(SOLVERS) >= 8
    listed = silt("solvers")
    assert all(name in listed for name in SOLVERS)
    assert silt("solvers", "sph").splitlines()[2:] == linux("solvers", "sph").splitlines()[2:]


def test_info_shows_one_device_with_compute(silt):
    printed = silt("info")
    assert "device 0 (chosen)" in printed
    assert "device 1" not in printed
    assert "Core Profile" in printed
    assert "compute, because" in printed


@pytest.mark.parametrize("backend", ["compute", "fragment"])
@pytest.mark.parametrize("solver", SOLVERS)
def test_each_solver_gives_the_bytes_of_linux(silt, linux, solver, backend):
    water = "{solver: sph, radius: 0.02, sources: [{fill: box, max: [1.6, 0.4]}]}"
    followed = f"    follows: water\n  water: {water}\n" if solver == "foam" else ""
    run = ["run", write_scene(solver, followed), "--backend", backend, "--frames", 4, "--gl-debug"]
    if backend == "fragment" and needs_compute(solver):
        assert "compute" in silt(*run, status=1)
        return
    for system, runner in {"windows": silt, "linux": linux}.items():
        runner(*run, "--export", f"{system}/p_%d.csv", "--stats", f"{system}/stats.csv")
    made = files_in("windows")
    assert made == files_in("linux")
    assert made["p_0.csv"] != made["p_3.csv"]
    assert made["p_3.csv"].count(b"\n") > 50


@pytest.mark.parametrize("extension", ["ply", "vtk", "obj"])
def test_exports_are_those_of_linux(silt, linux, extension):
    drop = (
        "{solver: sph, radius: 0.02, sources: [{fill: sphere, position: [.5, .5, .5], radius: .2}]}"
    )
    Path("s.yaml").write_text(f"groups: {{water: {drop}}}")
    for system, runner in {"windows": silt, "linux": linux}.items():
        runner("run", "s.yaml", "--frames", 1, "--export", f"{system}/p_%d.{extension}")
    assert files_in("windows") == files_in("linux")
    assert len(files_in("windows")[f"p_0.{extension}"]) > 5000


@pytest.mark.parametrize("kind", [[], ["--format", "exr", "--passes", "all"]])
def test_an_example_with_a_mesh_is_recorded_as_on_linux(silt, linux, home, kind):
    options = ["--frames", 3, "--size", "160x90", *kind]
    silt("record", as_windows(home / "examples/sparks.yaml"), *options, "-o", "windows")
    linux("record", ROOT / "examples/sparks.yaml", *options, "-o", "linux")
    assert files_in("windows") == files_in("linux")
    assert len(set(files_in("windows").values())) == 3


# These come with Assimp's source. The glTF names a second file, and the FBX has compressed arrays.
@pytest.mark.parametrize(
    "model",
    [
        "OBJ/box.obj",
        "STL/Spider_binary.stl",
        "PLY/cube_binary.ply",
        "glTF2/BoxTextured-glTF/BoxTextured.gltf",
        "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb",
        "FBX/boxWithCompressedCTypeArray.FBX",
    ],
)
def test_each_mesh_format_is_read_as_on_linux(silt, linux, model):
    original = BUILD / "sources/libassimp/test/models" / model
    Path("meshes 砂").mkdir()
    for path in original.parent.glob(f"{original.stem}*"):
        shutil.copy(path, "meshes 砂")
    mesh = Path("meshes 砂") / original.name
    place = ["--size", "160x90", "--frames", 1, "--set", f"colliders.anvil.file={mesh}"]
    scene = ROOT / "examples/sparks.yaml"
    silt("record", as_windows(scene), *place, "-o", "windows")
    linux("record", scene, *place, "-o", "linux")
    assert files_in("windows") == files_in("linux")
    mesh.write_bytes(mesh.read_bytes()[:90])
    assert str(mesh) in silt("record", as_windows(scene), *place, "-o", "cut", status=2)


@pytest.mark.parametrize("backend", ["compute", "fragment"])
@pytest.mark.parametrize("direction", ["to linux", "from linux"])
def test_a_checkpoint_goes_on_as_if_unbroken(silt, linux, direction, backend):
    first, second = (silt, linux) if direction == "to linux" else (linux, silt)
    run = ["run", write_scene("pbd"), "--backend", backend]
    first(*run, "--frames", 4, "--checkpoint", "état.silt")
    first(*run, "--frames", "4:7", "--export", "unbroken/%d.csv")
    second(*run, "--frames", "4:7", "--export", "resumed/%d.csv", "--resume", "état.silt")
    assert files_in("resumed") == files_in("unbroken")
    assert len(set(files_in("resumed").values())) == 4


def test_bench_finds_its_scenes_and_leaves_no_files(home):
    shutil.copytree(home / "bin", "copy/bin")
    Path("copy/share/silt/bench").mkdir(parents=True)
    more = "bench: {count: 10000, pictures: true, warmup: 0, frames: 2}"
    write_scene("vfx", more, "copy/share/silt/bench/small.yaml")
    printed = Silt("wine", "copy/bin/silt.exe")("bench", "--count", 10000, "--json", "--quiet")
    assert "small" in json.dumps(json.loads(printed))
    assert not list(BUILD.glob("windows/wine/drive_c/users/*/**/Temp/silt-????????????????"))


def test_opengl_3_3_falls_back_to_fragment(silt):
    assert "fragment, because" in silt("info", MESA_GL_VERSION_OVERRIDE="3.3")


def test_opengl_es_is_used_on_request(silt):
    assert "OpenGL ES 3" in silt("info", "--gles")


@pytest.mark.parametrize("command", ["run", "view"])
def test_without_a_usable_driver_it_says_how_to_get_mesa(silt, command):
    lack = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLES_VERSION_OVERRIDE": "2.0"}
    printed = silt(command, write_scene(), status=1, **lack)
    assert "2.1" in printed
    assert "Mesa from https://" in printed
    assert "opengl32.dll" in printed


@pytest.mark.parametrize("command", ["run", "view"])
def test_without_any_driver_it_says_how_to_get_mesa(silt, command):
    printed = silt(command, write_scene(), status=1, DISPLAY="")
    assert "Mesa from https://" in printed
