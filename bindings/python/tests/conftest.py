import os
import subprocess
from pathlib import Path

import pytest
import silt

REPOSITORY = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("SILT_BUILD", REPOSITORY / "build"))
EXAMPLES = REPOSITORY / "bindings/python/examples"
# Shared by the tests, since compiling shaders is most of their time.
os.environ.setdefault("MESA_SHADER_CACHE_DIR", str(BUILD / "python/shader_cache"))

BACKENDS = ["compute", "fragment"]


def command(*arguments):
    subprocess.run([BUILD / "silt", *map(str, arguments), "--quiet"], check=True)


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def world():
    """An empty square with no gravity."""
    with silt.World(dimensions=2, gravity=[0, 0], size=[64, 48]) as made:
        yield made


@pytest.fixture
def dots(world):
    """Four particles that pass through each other."""
    group = world.add_group("dots", "vfx")
    group.add([[0.2, 0.5], [0.4, 0.5], [0.6, 0.5], [0.8, 0.5]], radius=0.01)
    return group
