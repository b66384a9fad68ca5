"""Unpacks the zip, and starts Wine on a display of its own, for `make test-windows`."""

import os
import subprocess
import zipfile

import pytest
from wine import BUILD, MINGW, ROOT, Silt


@pytest.fixture(scope="session", autouse=True)
def windows():
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x400x24"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    os.environ.pop("SILT_PLUGIN_PATH", None)
    os.environ.update(
        DISPLAY=f":{int(server.stdout.readline())}",
        LC_ALL="C.UTF-8",
        MESA_SHADER_CACHE_DIR=str(BUILD / "windows/cache"),
        WINEPREFIX=str(BUILD / "windows/wine"),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    )
    quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (BUILD / "windows/wine").mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent"], check=True, **quietly)
    try:
        subprocess.run(["wineboot"], check=True, **quietly)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], check=False)
        server.terminate()
        server.communicate()


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """Where the zip is unpacked. No code page has all of these letters."""
    folder = tmp_path_factory.mktemp("zip") / "Prográm Files 砂 🌊"
    with zipfile.ZipFile(os.environ["WINDOWS_ZIP"]) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    here = tmp_path / "Мои сцены 🌊"
    here.mkdir()
    monkeypatch.chdir(here)
    return here


@pytest.fixture
def silt(home):
    runner = Silt("wine", home / "bin/silt.exe")
    yield runner
    runner.kill_leftovers()


@pytest.fixture
def linux():
    return Silt(BUILD / "silt")


@pytest.fixture(scope="session")
def tools(tmp_path_factory):
    """The programs that tests need on the Windows side."""
    folder = tmp_path_factory.mktemp("tools") / "more tööls"
    folder.mkdir()
    for name, source in {"ffmpeg": "fake_ffmpeg.c", "hold": "hold_file.c"}.items():
        source = ROOT / "tests/windows" / source
        subprocess.run([MINGW, "-municode", source, "-o", folder / f"{name}.exe"], check=True)
    return folder
