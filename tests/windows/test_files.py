"""Paths, replacing, sharing, stopping and ffmpeg."""

import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image
from wine import PATIENCE, as_windows, files_in, text_of, wait_until, write_scene


def frames(count):
    return {f"frame_{i:04}.png" for i in range(count)}


def test_paths_may_have_drives_backslashes_and_any_letters(silt):
    Path("in 砂").mkdir()
    Path("in 砂/dö ts.csv").write_text("x,y\n0.2,0.5\n0.4,0.5\n")
    more = "  read: {solver: elastic, radius: 0.02, sources: [{file: dö ts.csv}]}"
    write_scene(more=more, name="in 砂/s.yaml")
    printed = silt(
        *["record", as_windows("in 砂/s.yaml"), "--frames", 2, "-o", "a 🌊\\b.c\\50%"],
        *["--export", as_windows("at_%d/p.csv"), "--dump-shaders", "glsl ñ"],
    )
    assert "a 🌊\\b.c\\50%" in printed
    assert set(files_in("a 🌊/b.c/50%")) == frames(2)
    assert text_of("at_1/p.csv").count("\nread,") == 2
    assert "grains 砂" in text_of("at_1/p.csv")
    assert files_in("glsl ñ")
    assert "cannot read nö 砂.yaml" in silt("run", "nö 砂.yaml", status=2)


def test_a_path_may_be_longer_than_260_characters(silt):
    deep = "/".join(["d" * 100] * 3)
    silt("record", write_scene(), "--frames", 2, "-o", deep, "--stats", f"{deep}/s.csv")
    assert set(files_in(deep)) == frames(2) | {"s.csv"}


# The comment crosses the ends of the pieces in which a file is decoded, at each alignment.
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_scenes_are_read_as_notepad_saves_them(silt, encoding):
    name = "é€" if encoding == "cp1252" else "🌊é"
    scene = text_of(write_scene()).replace("grains 砂", name).replace("\n", "\r\n")
    Path("s.yaml").write_bytes(f"# {name * 9000}\r\n{scene}".encode(encoding))
    silt("run", "s.yaml", "--frames", 1, "--export", "p_%d.csv")
    assert f"\n{name}," in text_of("p_0.csv")


def test_files_are_replaced_only_when_asked(silt):
    record = ["record", write_scene(), "--frames", 2, "-o", "out", "--stats", "out/s.csv"]
    silt(*record)
    before = files_in("out")
    assert "--force" in silt(*record, "--set", "seed=2", status=2)
    assert files_in("out") == before
    silt(*record, "--force", "--set", "gravity=[50, 50]")
    after = files_in("out")
    assert set(after) == set(before)
    assert after["frame_0001.png"] != before["frame_0001.png"]
    assert after["s.csv"] != before["s.csv"]


def test_nul_takes_statistics_and_a_bad_name_is_explained(silt):
    run = ["run", write_scene(), "--frames", 2, "--stats"]
    silt(*run, "NUL")
    assert "cannot write what?.csv: " in silt(*run, "what?.csv", status=1)
    assert {path.name for path in Path().iterdir()} == {"scène.yaml", "printed"}


def test_a_file_that_another_program_holds_is_waited_for_and_never_lost(silt, tools):
    record = ["record", write_scene(), "--frames", 1, "-o", "out", "--force"]
    silt(*record)
    before = files_in("out")
    record += ["--size", "80x50"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["wine", tools / "hold.exe", "out/frame_0000.png"], **pipes) as holder:
        assert holder.stdout.readline().strip() == b"held"
        assert "cannot write out/frame_0000.png" in silt(*record, status=1)
        assert files_in("out") == before
        process = silt.start(*record)
        wait_until(lambda: any(map(has_bytes, Path("out").glob("*.part"))), process)
        time.sleep(0.1)
    assert process.wait(PATIENCE) == 0
    assert Image.open("out/frame_0000.png").size == (80, 50)


def has_bytes(path):
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False


def test_chunks_share_a_folder_and_another_shot_is_refused(silt, linux):
    run = ["run", write_scene(), "--stats", "out/s.csv", "--export", "out/%d.csv"]
    chunks = [silt.start(*run, "--frames", f"{first}:{first + 9}") for first in (20, 0, 10)]
    assert [chunk.wait(PATIENCE) for chunk in chunks] == [0, 0, 0]
    linux("run", "scène.yaml", "--stats", "one/s.csv", "--export", "one/%d.csv", "--frames", 30)
    assert files_in("out") == files_in("one")

    process = silt.start(*run, "--frames", "30:2999")
    wait_until(Path("out/31.csv").exists, process)
    assert "another run" in silt(*run, "--frames", 2, "--force", "--seed", 9, status=2)


def test_what_a_killed_run_leaves_is_swept(silt, tools):
    record = ["record", write_scene(), "-o", "out/clip.mp4", "--frames"]
    process = silt.start(*record, 999999, WINEPATH=as_windows(tools))
    wait_until(lambda: any(map(has_bytes, Path().glob("out/*.part"))), process)
    process.kill()
    process.wait()
    silt(*record, 2, WINEPATH=as_windows(tools))
    assert set(files_in("out")) == {"clip.mp4"}


def read_clip(path):
    arguments, pixels = Path(path).read_bytes().split(b"\0\0", 1)
    return arguments.decode().split("\0"), pixels


def test_ctrl_c_leaves_whole_files_from_which_a_run_goes_on(silt, linux, tools):
    outputs = ["--checkpoint", "c.silt", "--stats", "s.csv", "-o", "clip.mp4"]
    process = silt.start(
        "record", write_scene(), "--frames", 999999, *outputs, WINEPATH=as_windows(tools)
    )
    wait_until(lambda: Path("s.csv").exists() and text_of("s.csv").count("\n") > 5, process)
    process.send_signal(signal.SIGINT)  # which Wine turns into Ctrl-C
    assert process.wait(PATIENCE) == 1
    done = text_of("s.csv").count("\n") - 1
    assert len(read_clip("clip.mp4")[1]) == done * 160 * 100 * 4
    run = ["run", "scène.yaml", "--frames", done + 3, "--stats"]
    silt(*run, "s.csv", "--resume", "c.silt")
    linux(*run, "unbroken.csv")
    assert text_of("s.csv") == text_of("unbroken.csv")


def test_ffmpeg_gets_every_byte_and_argument(silt, linux, tools):
    # Text mode would change a line feed, and end at Ctrl-Z.
    record = ["record", write_scene(more="background: '#0a1a0d'"), "--frames", 3, "-o"]
    folder = "a & b %PATH% ^砂"
    silt(*record, f"{folder}\\clip.gif", WINEPATH=as_windows(tools))
    arguments, pixels = read_clip(f"{folder}/clip.gif")
    linux(*record, "linux")
    pictures = [Image.open(f"linux/{name}").convert("RGBA") for name in sorted(frames(3))]
    assert pixels == b"".join(picture.tobytes() for picture in pictures)
    assert b"\x0a\x1a\x0d" in pixels
    assert arguments[-1].startswith(f"file:{folder}\\")
    subprocess.run(["ffmpeg", *arguments[:-1], "real.gif"], input=pixels, check=True)
    assert Image.open("real.gif").n_frames == 3


def test_a_missing_or_failing_ffmpeg_is_explained(silt, tools):
    record = ["record", write_scene(), "--frames", 30, "-o", "out/clip.mp4"]
    shutil.copy(tools / "ffmpeg.exe", ".")  # the current directory is not searched
    assert "is not on the PATH" in silt(*record, status=1)
    printed = silt(*record, status=1, WINEPATH=as_windows(tools), FFMPEG_FAILS="1")
    assert "ffmpeg could not write out/clip.mp4: no such encoder\n" in printed
    assert files_in("out") == {}
