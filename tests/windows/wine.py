"""Running either system's silt, and the scenes that the tests share."""

import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD"])
MINGW = "x86_64-w64-mingw32-gcc-posix"
PATIENCE = 120


class Silt:
    def __init__(self, *command):
        self.command = command
        self.started = []

    def start(self, *arguments, log="log", **variables):
        with Path(log).open("wb") as output:
            process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=os.environ | variables,
            )
        self.started.append(process)
        return process

    def __call__(self, *arguments, status=0, **variables):
        """Returns what it printed."""
        ended = self.start(*arguments, log="printed", **variables).wait(PATIENCE)
        printed = text_of("printed")
        assert ended == status, printed
        return printed

    def kill_leftovers(self):
        for process in self.started:
            process.kill()
            process.wait()


def text_of(path):
    return Path(path).read_text(encoding="utf-8")


def as_windows(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def wait_until(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, text_of("log")
        assert time.monotonic() < deadline, text_of("log")
        time.sleep(0.05)


def write_scene(solver="elastic", more="", name="scène.yaml", encoding="utf-8"):
    Path(name).write_text(
        f"""dimensions: 2
size: [160, 100]
domain: {{max: [1.6, 1]}}
groups:
  grains 砂:
    solver: {solver}
    radius: 0.02
    sources: [{{fill: box, min: [0.9, 0.02], max: [1.3, 0.3], velocity: [1, -1]}}]
{more}""",
        encoding=encoding,
    )
    return name


def build_template(home, *flags, folder="."):
    """Builds template.dll from the sources in the folder, as docs/windows.md says to."""
    glsl = as_windows(f"{folder}/template.glsl")
    Silt("wine", home / "bin/silt-embed.exe")(glsl, f"{glsl}.h")
    command = [MINGW, "-O2", "-Wall", "-Werror", "-shared", "-I", home / "include", "template.c"]
    subprocess.run([*command, "-o", "template.dll", *flags], check=True, cwd=folder)
