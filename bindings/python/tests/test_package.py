"""The wheel, the examples and the manual."""

import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.image
import silt
from conftest import BUILD, EXAMPLES, REPOSITORY


def python(*arguments, **options):
    return subprocess.check_output([sys.executable, "-B", *arguments], text=True, **options)


def test_the_wheel_is_typed_and_uses_nothing_of_the_checkout(world, dots):
    package = Path(silt.__file__).parent
    assert package.parent.name == "site-packages"
    assert (package / "py.typed").exists()
    assert silt.solvers() == sorted(path.stem for path in BUILD.glob("lib/silt/*.so"))
    assert f"{BUILD}/lib" not in Path("/proc/self/maps").read_text()


def test_pip_installs_from_a_git_url():
    subprocess.run(["tar", "xf", BUILD / f"silt-{silt.__version__}.tar.gz"], check=True)
    source = Path(f"silt-{silt.__version__}").resolve()
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "silt"]):
        subprocess.run([*git, *arguments], check=True)

    # As a user's shell would have it, but compiling faster.
    environment = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "SILT_BUILD")}
    environment |= {"CFLAGS": "-O0", "PYTHONPATH": "installed"}
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--check-build-dependencies"]
    url = f"git+{source.as_uri()}"
    python("-m", "pip", "install", *offline, "--target", "installed", url, env=environment)
    source.rename("moved")

    script = """import silt
world = silt.World(dimensions=2)
dots = world.add_group("dots", "vfx", sources=[{"fill": "box", "count": 7}])
world.step()
print(silt.__file__, len(dots))"""
    expected = [str(Path("installed/silt/__init__.py").resolve()), "7"]
    assert python("-c", script, env=environment).split() == expected


def test_the_sweep_follows_the_experiment():
    printed = python(EXAMPLES / "column_sweep.py", "sweep.png")
    errors = [float(number) for number in re.findall(r"([-+][\d.]+)%", printed)]
    assert len(errors) == 6
    assert all(-10 < error < 25 for error in errors)
    assert matplotlib.image.imread("sweep.png").std() > 0


def test_the_solver_example_records():
    assert "balls touch" in python(EXAMPLES / "drop_soft_balls.py", "out", "3")
    assert len(os.listdir("out")) == 3


def test_the_code_of_the_manual_runs():
    Path("examples").symlink_to(REPOSITORY / "examples")
    manual = (REPOSITORY / "docs/python.md").read_text()
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    assert names["image"].shape == (160, 320, 4)
    assert len(names["table"]["gauge.height"]) == len(os.listdir("frames")) == 10
