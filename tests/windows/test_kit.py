"""What the zip holds, and building solvers and programs against it."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from wine import (
    BUILD,
    MINGW,
    ROOT,
    Silt,
    as_windows,
    build_template,
    files_in,
    text_of,
    write_scene,
)

SYSTEM_DLLS = {"bcrypt", "gdi32", "imm32", "kernel32", "msvcrt", "opengl32", "shell32", "user32"}


@pytest.fixture
def template(home):
    shutil.copytree(home / "plugins/template", ".", dirs_exist_ok=True)


def names_in(binary, pattern):
    command = ["x86_64-w64-mingw32-objdump", "-p", binary]
    return set(re.findall(pattern, subprocess.check_output(command, text=True, errors="replace")))


def test_binaries_need_only_windows(home):
    binaries = [*home.glob("bin/**/*.dll"), *home.glob("bin/*.exe")]
    assert len(binaries) == 4 + len(list(BUILD.glob("lib/silt/*.so")))
    for binary in binaries:
        needed = {name.lower() for name in names_in(binary, r"DLL Name: (.*)\.dll")}
        assert {"kernel32"} <= needed <= SYSTEM_DLLS | {"silt", "silt-io"}, binary


@pytest.mark.parametrize("name", ["silt", "silt-io"])
def test_the_libraries_export_what_they_do_on_linux(home, name):
    listed = subprocess.check_output(["nm", "-Dj", "--defined-only", BUILD / f"lib/lib{name}.so"])
    exported = names_in(home / f"bin/{name}.dll", r"\t\[ *\d+\] (\w+)\n")
    assert exported == set(listed.decode().split())


def test_it_holds_the_manual_and_the_licences(home):
    for path in [*ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.yaml"), *ROOT.glob("include/*/*")]:
        assert (home / path.relative_to(ROOT)).read_bytes() == path.read_bytes()
    licences = {path.stem: text_of(path) for path in home.glob("licenses/*")}
    for name in ["yaml", "deflate", "glfw3", "imgui", "assimp", "openexr"]:
        assert "Copyright" in licences[f"lib{name}"]
    assert set(licences) >= {"stb", "cglm", "glad", "utfcpp", "zlib", "mingw-w64", "gcc"}


def test_the_template_builds_passes_its_check_and_runs(silt, linux, home, template):
    build_template(home)
    printed = silt("check", "template.dll")
    assert "compute" in printed
    assert "fragment" in printed
    run = ["run", "scene.yaml", "--frames", 3, "--export"]
    silt(*run, "windows/%d.csv", SILT_PLUGIN_PATH=f"C:\\nowhere;{as_windows('.')}")
    linux(*run, "linux/%d.csv", "--plugin-path", BUILD / "plugins")
    assert files_in("windows") == files_in("linux")
    by_path = ["run", write_scene(".\\template.dll"), "--frames", 1]
    assert "--allow-plugin" in silt(*by_path, status=2)
    silt(*by_path, "--allow-plugin")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_released_solver_builds_and_opens_its_checkpoint(silt, home, level):
    released = ROOT / "tests/released"
    flags = [level, "-Wall", "-Werror", "-shared", "-I", home / "include", "-I", released]
    subprocess.run([MINGW, *flags, released / "plugin.c", "-o", "kept.dll"], check=True)
    run = ["run", as_windows(released / "scene.yaml"), "--plugin-path", ".", "--frames", "5:6"]
    silt(*run, "--resume", as_windows(released / "frame_5.silt"), "--export", "p_%d.csv")
    assert text_of("p_5.csv") == text_of(released / "frame_5.csv") != text_of("p_6.csv")


def test_a_solver_finds_the_dlls_beside_it_or_says_what_is_wrong(silt, home, template):
    Path("helper.c").write_text("__declspec(dllexport) int helper(void) { return 1; }")
    Path("user.c").write_text("int helper(void); int use(void) { return helper(); }")
    subprocess.run([MINGW, "-shared", "helper.c", "-o", "helper.dll"], check=True)
    build_template(home, "user.c", "helper.dll")
    Path("far").mkdir()
    for name in ["template.dll", "helper.dll"]:
        shutil.move(name, "far")
    assert "stiffness" in silt("solvers", "far\\template.dll")
    assert "silt_plugin" in silt("solvers", "far\\helper.dll", status=2)
    Path("far/helper.dll").unlink()
    assert "a DLL that it needs" in silt("solvers", "far\\template.dll", status=2)
    Path("cut.dll").write_bytes(Path("far/template.dll").read_bytes()[:3000])
    shutil.copy(BUILD / "plugins/template.so", "linux.dll")
    for name in ["cut.dll", "linux.dll"]:
        assert "not a whole DLL" in silt("solvers", name, status=2)


@pytest.mark.parametrize("library", ["lib{}.dll.a", "{}.lib"])
def test_a_program_links_with_either_kind_of_import_library(home, library):
    libraries = [home / "lib" / library.format(name) for name in ["silt-io", "silt"]]
    source = home / "examples/embed/headless.c"
    subprocess.run([MINGW, "-I", home / "include", source, *libraries, "-o", "p.exe"], check=True)
    assert Silt("wine", "p.exe")(3, WINEPATH=as_windows(home / "bin")) == "done\n"
    assert len(set(files_in("frames").values())) == 3


def test_cmake_finds_it_and_builds_a_program_and_a_solver(home):
    cross = ["-DCMAKE_SYSTEM_NAME=Windows", f"-Dsilt_EMBED={BUILD}/bin/silt-embed"]
    cross += [f"-DCMAKE_C_COMPILER={MINGW}", f"-DCMAKE_CXX_COMPILER={MINGW.replace('gcc', 'g++')}"]
    cross += ["-DCMAKE_EXE_LINKER_FLAGS=-static", f"-DCMAKE_PREFIX_PATH={home}"]
    subprocess.run(["cmake", "-S", home / "examples/cmake", "-B", "built", *cross], check=True)
    subprocess.run(["cmake", "--build", "built"], check=True)
    assert Path("built/template.dll").exists()
    shutil.copy(home / "plugins/template/scene.yaml", ".")
    assert Silt("wine", "built/balls.exe")("scene.yaml", WINEPATH=as_windows(home / "bin"))


def test_a_program_may_have_a_decimal_comma_and_two_devices(linux, home):
    source = ROOT / "tests/windows/german_program.c"
    flags = ["-I", home / "include", "-L", home / "lib", "-lsilt-io", "-lsilt"]
    subprocess.run([MINGW, source, *flags, "-o", "p.exe"], check=True)
    Silt("wine", "p.exe")(write_scene(name="s.yaml"), "p.csv", WINEPATH=as_windows(home / "bin"))
    linux("run", "s.yaml", "--frames", 1, "--export", "linux_%d.csv")
    assert text_of("p.csv") == text_of("linux_0.csv")
