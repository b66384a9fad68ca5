"""Views, and the pictures that they give."""

import math
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._calls import call
from ._errors import InputError, unknown
from ._library import CData, StrPath, copy, encode, ffi, lib
from ._session import Session
from ._structs import Converter, choose, color, mismatch, reals, whole

VIEW_KEYS = (
    "size",
    "supersample",
    "background",
    "transparent",
    "floor",
    "light",
    "shadows",
    "camera",
)
CAMERA_KEYS = ("position", "target", "up", "projection", "fov", "span")
MAX_SIDE = 16384


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """An array of sRGB bytes, (height, width, 4) with the top row first, that a notebook shows."""

    def __array_wrap__(self, array: Any, *_: Any, **__: Any) -> Any:
        """What is computed from a picture is a plain array, or a number."""
        return array if array is self else array.view(np.ndarray)[()]

    def _is_image(self) -> bool:
        return self.dtype == np.uint8 and self.ndim == 3 and self.shape[2] == 4 and self.size > 0

    def save(self, path: StrPath) -> None:
        """Writes a PNG file, with alpha unless it is opaque."""
        if not self._is_image():
            raise InputError(f"only (height, width, 4) bytes can be saved, not {self.shape}")
        if Path(path).suffix.lower() != ".png":
            raise InputError(f"cannot write {path}: a picture is saved as .png")
        pixels = np.array(self, order="C")  # writing scrambles them
        height, width, _ = pixels.shape
        alpha = bool(pixels[..., 3].min() < 255)
        data = ffi.from_buffer("uint8_t[]", pixels)
        call(lib.silt_png_write, encode(path), data, width, height, alpha)

    def _repr_png_(self) -> bytes | None:
        if not self._is_image():
            return None
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "picture.png"))
            return path.read_bytes()


def change_camera(session: Session, view: CData, camera: object) -> None:
    if not isinstance(camera, Mapping):
        raise mismatch("camera", "a dict", camera)
    if "projection" in camera:
        projections = {"perspective": False, "orthographic": True}
        view.orthographic = choose("projection", camera["projection"], projections)
    if view.fit and camera.keys() - {"projection", "fov"}:
        call(lib.silt_view_fit, view, session.world)
    for key, value in camera.items():
        if key not in CAMERA_KEYS:
            raise unknown("key of a camera called", key, CAMERA_KEYS)
        if key != "projection":
            Converter(session.dimensions).assign(view, key, value)


def view_now(session: Session, changes: Mapping[str, Any]) -> CData:
    """The scene's view at this moment, with changes that are keyed as in a scene."""
    time = lib.silt_world_time(session.world)
    exact = lib.silt_world_frame(session.world) / session.fps  # the sum of frames is rounded
    view = copy(lib.silt_scene_view_at(session.scene, exact if math.isclose(time, exact) else time))
    for key, value in changes.items():
        if key == "size":
            reals(key, value, 2)
            view.width, view.height = (whole("each side", side, 1, MAX_SIDE) for side in value)
        elif key == "background":
            view.background = color(key, value)
        elif key == "floor" and not isinstance(value, bool):
            view.floor, view.floor_color = True, color(key, value)
        elif key not in VIEW_KEYS:
            raise unknown("key of a picture called", key, VIEW_KEYS)
        elif key != "camera":
            Converter().assign(view, key, value)
    change_camera(session, view, changes.get("camera", {}))
    call(lib.silt_view_check, view, session.dimensions)
    return view


def draw(session: Session, changes: Mapping[str, Any]) -> Picture:
    view = view_now(session, changes)
    created = call(lib.silt_canvas_create, session.device, view.width, view.height)
    with session.resources.holding(created, lib.silt_canvas_destroy) as canvas:
        call(lib.silt_canvas_draw, canvas, session.world, view)
        pixels = Picture((view.height, view.width, 4), np.uint8)
        call(lib.silt_canvas_take, canvas, ffi.from_buffer("uint8_t[]", pixels))
    return pixels
