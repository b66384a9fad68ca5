"""`silt view` in a real window, driven by xdotool. Each step waits for its effect."""

import shutil
import subprocess
from pathlib import Path

from PIL import Image
from wine import BUILD, PATIENCE, build_template, text_of, wait_until


def xdotool(*arguments):
    return subprocess.run(
        ["xdotool", *arguments], capture_output=True, text=True, check=False
    ).stdout


def edit(name, old, new):
    assert old in text_of(name)
    Path(name).write_text(text_of(name).replace(old, new), encoding="utf-8")


class Viewer:
    def __init__(self, process):
        self.process = process
        self.pictures = 0
        search = ["search", "--onlyvisible", "--name", "scène.yaml .paused"]
        wait_until(lambda: xdotool(*search), process)
        window = xdotool(*search).split()[0]
        xdotool("mousemove", "--window", window, "470", "150", "windowfocus", "--sync", window)

    def after_reload(self, change):
        reloads = text_of("log").count("reloaded")
        change()
        wait_until(lambda: text_of("log").count("reloaded") > reloads, self.process)

    def ball_after_a_step(self):
        """How far the red ball is from the left, in pixels."""
        self.pictures += 1
        path = Path(f"scène_{self.pictures:03}.png")
        xdotool("key", "n", "p")
        wait_until(path.exists, self.process)
        left, _, right, _ = Image.open(path).getchannel("R").getbbox()
        return (left + right) / 2


def copies():
    return set(BUILD.glob("windows/wine/drive_c/users/*/**/silt-solver-*.dll"))


def test_a_solver_is_rebuilt_and_edited_while_it_is_loaded(silt, home):
    shutil.copytree(home / "plugins/template", ".", dirs_exist_ok=True)
    edit("template.glsl", "set_position(x);", "x.x = 1.0; set_position(x);")
    build_template(home)
    Path("scène.yaml").write_text(
        "{dimensions: 2, size: [480, 300], domain: {max: [1.6, 1]}, background: '#000000',"
        " groups: {a: {solver: template, radius: 0.05, style: {color: '#ff0000'},"
        " sources: [{fill: box, min: [1.15, 0.7], max: [1.251, 0.801]}]}}}"
    )
    viewer = Viewer(
        silt.start("view", "scène.yaml", "--plugin-path", ".", "--paused", "--gl-debug")
    )
    assert abs(viewer.ball_after_a_step() - 300) < 2
    loaded = copies()
    assert loaded

    viewer.after_reload(lambda: edit("template.glsl", "x.x = 1.0", "x.x = 1.1"))
    assert abs(viewer.ball_after_a_step() - 330) < 2

    # Windows would refuse to write over a loaded DLL, so this goes through Wine's own `copy`.
    shutil.copytree(home / "plugins/template", "next")
    edit("next/template.glsl", "set_position(x);", "x.x = 1.3; set_position(x);")
    build_template(home, folder="next")
    copy = ["wine", "cmd", "/c", "copy", "/y", "next\\template.dll", "template.dll"]
    viewer.after_reload(lambda: subprocess.run(copy, check=True))
    assert abs(viewer.ball_after_a_step() - 390) < 2

    viewer.after_reload(lambda: edit("scène.yaml", "radius: 0.05", "radius: 0.049"))
    loaded |= copies()
    xdotool("key", "q")
    assert viewer.process.wait(PATIENCE) == 0, text_of("log")
    assert not loaded & copies()
