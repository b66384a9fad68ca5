"""Views, and the pictures that they give."""

import math
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array
from ._calls import call
from ._errors import InputError, unknown
from ._library import CData, StrPath, copy, encode, ffi, lib
from ._session import Session
from ._structs import Converter, choose, color, flag, mismatch, reals, whole, words

VIEW_KEYS = (
    "size",
    "supersample",
    "background",
    "transparent",
    "floor",
    "light",
    "shadows",
    "camera",
    "exposure",
    "tonemap",
    "bloom",
    "shutter",
    "environment",
)
CAMERA_KEYS = ("position", "target", "up", "projection", "fov", "span")
MAX_SIDE = 16384
LONGEST_SHUTTER = 4
# For the keys that may be dicts: the member of a view that each of their own keys stands for.
PARTS = {
    "floor": {"color": "floor_color", "shadow_catcher": "floor_catches_shadows"},
    "shutter": {"open": "shutter", "samples": "shutter_samples"},
    "environment": {
        "exposure": "environment_exposure",
        "rotation": "environment_rotation",
        "visible": "hide_environment",
    },
}
LAYERS: dict[str, tuple[tuple[int, ...], type[np.generic]]] = {
    "color": ((4,), np.float32),
    "depth": ((), np.float32),
    "normal": ((3,), np.float32),
    "motion": ((2,), np.float32),
    "id": ((), np.uint32),
    "object": ((), np.uint32),
}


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
        if key not in ("projection", "up"):  # it has left the scene's path
            setattr(view, f"{key}_rate", 0 if key in ("fov", "span") else [0, 0, 0])


def change_part(view: CData, name: str, changes: object) -> None:
    if not isinstance(changes, Mapping):
        raise mismatch(name, f"a dict of {', '.join(PARTS[name])}", changes)
    view.floor |= name == "floor"
    if name == "shutter" and not view.shutter:
        view.shutter = 0.5
    for key, value in changes.items():
        if key not in PARTS[name]:
            raise unknown(f"key of the {name} called", key, PARTS[name])
        if key == "color":
            view.floor_color = color(key, value)
        else:
            given = not flag(key, value) if key == "visible" else value
            Converter().assign(view, PARTS[name][key], given)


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
        elif key == "environment" or (key in PARTS and isinstance(value, Mapping)):
            change_part(view, key, value)
        elif key == "bloom" and isinstance(value, bool):
            view.bloom = 0.5 * value
        elif key == "tonemap":
            names = {**words(ffi.typeof("silt_tonemap")), "aces": lib.SILT_TONEMAP_FILMIC}
            word = ("none", "filmic")[value] if isinstance(value, bool) else value
            view.tonemap = choose(key, word, names)
        elif key == "floor" and not isinstance(value, bool):
            view.floor, view.floor_color = True, color(key, value)
        elif key not in VIEW_KEYS:
            raise unknown("key of a picture called", key, VIEW_KEYS)
        elif key != "camera":
            Converter().assign(view, key, value)
    if view.shutter > LONGEST_SHUTTER:
        raise InputError(
            f"shutter is a share of a frame, up to {LONGEST_SHUTTER}; "
            f"for {view.shutter:g} degrees, write {view.shutter / 360:.3g}"
        )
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


def draw_layers(
    session: Session, names: Iterable[str], changes: Mapping[str, Any]
) -> dict[str, Array]:
    view, arrays = view_now(session, changes), {}
    layers = ffi.new("silt_layers *", {"size": ffi.sizeof("silt_layers")})
    for name in names:
        if name not in LAYERS:
            raise unknown("layer", name, LAYERS)
        channels, dtype = LAYERS[name]
        array = arrays[name] = np.empty((view.height, view.width, *channels), dtype)
        setattr(layers, name, ffi.cast("void *", array.ctypes.data))
    call(lib.silt_world_draw_layers, session.world, view, layers)
    return arrays


def set_environment(session: Session, image: ArrayLike | StrPath | None) -> None:
    world = session.world
    if image is None:
        call(lib.silt_world_set_environment, world, ffi.NULL, 0, 0)
    elif isinstance(image, str | os.PathLike):
        size = ffi.new("int[2]")
        loaded = call(lib.silt_hdr_image_load, encode(image), size, size + 1)
        with session.resources.holding(loaded, lib.silt_free):
            call(lib.silt_world_set_environment, world, loaded, size[0], size[1])
    else:
        given = np.asarray(image)
        if given.dtype.kind != "f":
            raise TypeError(f"an environment is linear light, as floats, not {given.dtype}")
        if given.ndim != 3 or given.shape[2] not in (3, 4) or not given.size:
            raise InputError(f"an environment must be (height, width, 3 or 4), not {given.shape}")
        pixels = ffi.from_buffer("float[]", np.ascontiguousarray(given[..., :3], np.float32))
        call(lib.silt_world_set_environment, world, pixels, given.shape[1], given.shape[0])
