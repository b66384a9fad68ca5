"""Pictures, recording and notebooks."""

import base64
import io
import os
import subprocess
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
import silt
from IPython.core.formatters import DisplayFormatter


def frames_in(video):
    entries = ["-show_entries", "stream=nb_read_frames", "-of", "csv=p=0"]
    return int(
        subprocess.check_output(["ffprobe", "-v", "error", "-count_frames", *entries, video])
    )


def test_a_picture_is_an_array_with_its_top_row_first(world, dots):
    dots.write(position=[0.5, 0.8], radius=0.1)
    dots.set_style(color="#ff0000")
    image = world.draw(size=(40, 20), background="#0000ff", camera={"span": 1})
    assert isinstance(image, np.ndarray)
    assert (image.shape, image.dtype) == ((20, 40, 4), np.uint8)
    assert image[4, 20, 0] > 150 > image[4, 20, 2]
    assert image[16, 20].tolist() == [0, 0, 255, 255]
    assert type(image.max()) is np.uint8
    assert type(image / 255) is np.ndarray
    assert world.draw(transparent=True)[0, 0, 3] == 0
    for view in ({"size": (0, 5)}, {"size": (5,)}, {"sise": 1}, {"camera": {"span": -1}}):
        with pytest.raises(silt.InputError):
            world.draw(**view)


def test_a_notebook_shows_pictures_and_worlds(world, dots):
    image = world.draw()
    for shown, pixels in [(image, image), (world, image), (image[::-1, 5:], image[::-1, 5:])]:
        png = DisplayFormatter().format(shown)[0]["image/png"]
        png = base64.b64decode(png) if isinstance(png, str) else png
        assert np.array_equal(
            np.round(255 * matplotlib.image.imread(io.BytesIO(png))), pixels[..., :3]
        )
    world.close()
    for other in (image[0], world):
        assert list(DisplayFormatter().format(other)[0]) == ["text/plain"]


def test_record_shows_progress_and_numbers_its_frames(world, dots, capsys):
    seen = []
    world.record("out", 3, on_frame=lambda given: seen.append(given.frame))
    assert "3/3" in capsys.readouterr().err
    world.record("out", range(4, 9, 4), progress=False)
    assert capsys.readouterr().err == ""
    assert sorted(os.listdir("out")) == [f"frame_000{i}.png" for i in (0, 1, 2, 4, 8)]
    assert (seen, world.frame) == ([0, 1], 8)


def test_videos_and_sheets(world, dots):
    world.record("clip.mp4", 4)
    world.record("sheet.png", sheet=(3, 2))
    assert frames_in("clip.mp4") == 4
    assert matplotlib.image.imread("sheet.png").shape[:2] == (2 * 48, 3 * 64)


def test_an_interrupted_video_keeps_its_frames(world, dots):
    def interrupt(_):
        if world.frame == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        world.record("clip.mp4", 9, on_frame=interrupt)
    assert frames_in("clip.mp4") == 3


def test_nothing_is_overwritten_unasked():
    scene = "dimensions: 2\nsize: [8, 8]\ngroups: {a: {solver: vfx, sources: [{file: 1.csv}]}}"
    files = {
        "scene.yaml": scene,
        "1.csv": "x,y\n0.5,0.5",
        "frame_0002.png": "mine",
        "notes": "mine",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    with silt.load("scene.yaml") as world:
        for attempt, message in [
            (lambda: world.record(".", 3, stats="new.csv"), "frame_0002.png exists"),
            (lambda: world.record("new", 3, stats="notes"), "notes exists"),
            (lambda: world.run(3, export="%d.csv", force=True), "scene was read from"),
            (lambda: world.save_checkpoint("scene.yaml"), "scene was read from"),
            (lambda: world.record("new.exr", 3), "give a directory"),
            (lambda: world.record("new.png", 5, sheet=(2, 2)), "a cell for each"),
            (lambda: world.record("new", 0), "frames must be"),
            (lambda: world.run(3, export="same.csv"), "%"),
        ]:
            with pytest.raises(silt.Error, match=message):
                attempt()
        assert {path.name: path.read_text() for path in Path().iterdir()} == files
        world.record(".", 3, force=True)
    assert Path("frame_0002.png").read_bytes().startswith(b"\x89PNG")
