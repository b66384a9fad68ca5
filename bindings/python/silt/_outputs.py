"""The files that a run writes, frame by frame. All are checked before any is touched."""

import csv
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import Array
from ._calls import call
from ._errors import FileError, InputError
from ._library import CData, StrPath, decode, defaults, encode, ffi, lib
from ._picture import view_now
from ._session import Session
from ._structs import choose, reals, whole

OTHER_MEDIA = (".png", ".jpg", ".jpeg", ".exr", ".tif", ".tiff", ".webp", ".webm", ".mkv", ".avi")
PASSES = ("depth", "normal", "motion", "id")
COUNTS = ("frame", "count", "substeps")


def check_replaceable(session: Session, path: StrPath, allowed: bool) -> None:
    if not Path(path).is_file():
        return
    if any(os.path.exists(read) and os.path.samefile(path, read) for read in session.inputs()):
        raise FileError(f"this would overwrite {path}, which the scene was read from")
    if not allowed:
        raise FileError(f"{path} exists; pass force=True to replace it")


def frame_path(pattern: StrPath, frame: int, expand: CData = lib.silt_frame_path) -> str:
    path = ffi.new("char[]", lib.SILT_PATH_MAX)
    call(expand, encode(pattern), frame, path)
    return decode(path)


def read_table(path: Path) -> dict[str, Array]:
    """The columns of a file of statistics. An empty cell is NaN."""
    with path.open(newline="", encoding="utf-8") as file:
        names, *rows = csv.reader(file)
    cells = np.array([[float(cell or "nan") for cell in row] for row in rows])
    columns = zip(names, cells.reshape(len(rows), len(names)).T, strict=True)
    return {name: column.astype(int if name in COUNTS else float) for name, column in columns}


class Outputs(ExitStack):
    """Each `plan_` method checks an output. Then `open` opens them all."""

    def __init__(self, session: Session, frames: range, force: bool) -> None:
        super().__init__()
        self._session, self._frames, self._force = session, frames, force
        self._openers: list[Callable[[], object]] = []
        self._writers: list[Callable[[int], object]] = []
        self._finishers: list[Callable[[], object]] = []

    def _hold(self, pointer: CData, destroy: CData, finish: CData) -> CData:
        self._finishers.append(lambda: call(finish, pointer))
        return self.enter_context(self._session.resources.holding(pointer, destroy))

    def plan_stats(self, path: StrPath) -> None:
        session, frames = self._session, self._frames
        is_empty = os.path.isfile(path) and os.path.getsize(path) == 0
        is_stats = os.path.isfile(path) and lib.silt_is_stats_file(encode(path))
        check_replaceable(session, path, self._force or is_empty or is_stats)

        def open_file() -> None:
            replace = self._force or frames[0] == 0
            span = (frames[0], frames[-1])
            opened = call(lib.silt_stats_file_open, session.world, encode(path), *span, replace)
            file = self._hold(opened, lib.silt_stats_file_destroy, lib.silt_stats_file_flush)
            self._writers.append(lambda frame: call(lib.silt_stats_file_add, file, frame))

        self._openers.append(open_file)

    def plan_export(self, pattern: StrPath) -> None:
        session = self._session
        call(lib.silt_export_check, encode(pattern), session.dimensions)
        if lib.silt_is_usd(encode(pattern)):
            self._plan_usd(pattern)
            return
        for frame in self._frames:
            check_replaceable(session, frame_path(pattern, frame), self._force)
        self._writers.append(
            lambda frame: call(lib.silt_export, session.world, encode(frame_path(pattern, frame)))
        )

    def _plan_usd(self, pattern: StrPath) -> None:
        """A file for each frame if the name has a number, and otherwise one for them all."""
        session, frames = self._session, self._frames
        paths = {frame: frame_path(pattern, frame, lib.silt_output_path) for frame in frames}
        for path in set(paths.values()):
            check_replaceable(session, path, self._force)
        current = self.enter_context(ExitStack())
        unwritten: dict[str, CData] = {}

        def add(frame: int) -> None:
            path = paths[frame]
            file = unwritten.get(path)
            if file is None:
                made = call(lib.silt_usd_file_create, encode(path), session.fps)
                held = session.resources.holding(made, lib.silt_usd_file_destroy)
                file = current.enter_context(held)
            call(lib.silt_usd_file_add, file, session.world, view_now(session, {}), frame)
            unwritten[path] = file
            if paths.get(frame + 1) != path:
                call(lib.silt_usd_file_write, unwritten.pop(path), ffi.NULL)
                current.close()

        def keep_part() -> None:  # of a run that was interrupted, but never over an older file
            for path, file in unwritten.items():
                if not os.path.exists(path):
                    call(lib.silt_usd_file_write, file, ffi.NULL)

        self._writers.append(add)
        self._finishers.append(keep_part)

    def plan_sequence(
        self, folder: StrPath, passes: int | None, changes: Mapping[str, Any]
    ) -> None:
        """The files are PNG if `passes` is None, and otherwise EXR."""
        session, first = self._session, view_now(self._session, changes)
        if os.path.isfile(folder) or (
            Path(folder).suffix.lower() in OTHER_MEDIA and not os.path.isdir(folder)
        ):
            raise InputError(
                f"cannot record to {folder}: give a directory, a .mp4, .mov or .gif, "
                "or a .png with a sheet"
            )

        def path_of(frame: int) -> Path:
            return Path(folder, f"frame_{frame:04d}.{'png' if passes is None else 'exr'}")

        for frame in self._frames:
            check_replaceable(session, path_of(frame), self._force)

        def open_recorder() -> None:
            call(lib.silt_output_check, encode(path_of(self._frames[0])))
            target = (session.device, first.width, first.height)
            if passes is None:
                made = call(lib.silt_recorder_create, *target)
            else:
                made = call(lib.silt_recorder_create_exr, *target, passes)
            recorder = self._hold(made, lib.silt_recorder_destroy, lib.silt_recorder_finish)

            def add(frame: int) -> None:
                view, path = view_now(session, changes), encode(path_of(frame))
                call(lib.silt_recorder_add, recorder, session.world, view, path)

            self._writers.append(add)

        self._openers.insert(0, open_recorder)

    def plan_clip(self, path: StrPath, sheet: Any, changes: Mapping[str, Any]) -> None:
        session, first = self._session, view_now(self._session, changes)
        check_replaceable(session, path, self._force)
        desc = defaults("clip")
        desc.path = self._path = ffi.new("char[]", encode(path))
        desc.width, desc.height, desc.transparent = first.width, first.height, first.transparent
        desc.fps = session.fps
        if sheet is not None:
            if len(self._frames) > cells_of(sheet) or Path(path).suffix.lower() != ".png":
                raise InputError(
                    f"a sheet is a .png, with a cell for each of {len(self._frames)} frames"
                )
            desc.columns, desc.rows = sheet

        def open_clip() -> None:
            call(lib.silt_output_check, encode(path))
            made = call(lib.silt_clip_create, session.device, desc)
            clip = self._hold(made, lib.silt_clip_destroy, lib.silt_clip_finish)
            self._writers.append(
                lambda _: call(lib.silt_clip_add, clip, session.world, view_now(session, changes))
            )

        self._openers.insert(0, open_clip)

    def open(self) -> None:
        for opener in self._openers:
            opener()

    def write(self, frame: int) -> None:
        self._session.resources.check()
        for writer in self._writers:
            writer(frame)

    def finish(self) -> None:
        self._session.resources.check()
        for finisher in self._finishers:
            finisher()


def exr_passes(format: str | None, passes: Iterable[str]) -> int | None:
    """The flags of these passes, or None if the pictures are PNG."""
    known = {name: getattr(lib, f"SILT_PASS_{name.upper()}") for name in PASSES}
    names = passes.replace(",", " ").split() if isinstance(passes, str) else passes
    flags = sum({choose("each pass", name, known) for name in names})
    if format is None:
        return flags or None
    is_exr = choose("format", format, {"png": False, "exr": True})
    if flags and not is_exr:
        raise InputError('a PNG cannot hold passes; use format="exr"')
    return flags if is_exr else None


def cells_of(sheet: Any) -> int:
    reals("sheet", sheet, 2)
    columns, rows = (whole("each side of a sheet", side, 1, 16384) for side in sheet)
    return columns * rows
