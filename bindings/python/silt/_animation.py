"""Keyframes in place of a value."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

from ._calls import call
from ._library import CData, defaults, encode, ffi
from ._session import Session
from ._structs import Converter, angles, color, flag, mismatch, real, reals

Ease: TypeAlias = Literal["linear", "smooth", "step"]
# Pairs of a time and a value, or a scene's {"time": ..., "value": ...}.
Keyframes: TypeAlias = Iterable[tuple[float, Any] | Mapping[str, Any]]
VECTORS = ("gravity", "position", "velocity", "axis", "direction")


def numbers_of(key: str, value: object, dimensions: int, vector: bool) -> list[float]:
    single = isinstance(value, numbers.Real)
    if key == "rotation":
        return angles(key, value, dimensions)
    if key.endswith("color"):
        return color(key, value)
    if vector or key in VECTORS or (key == "scale" and not single):
        return reals(key, value, dimensions, 3)
    if key == "style.range" or (key in ("speed", "lifetime") and not single):
        return reals(key, value, 2)
    return [real(key, value)]


def pair_of(keyframe: object) -> tuple[object, object]:
    if isinstance(keyframe, Mapping) and keyframe.keys() == {"time", "value"}:
        return keyframe["time"], keyframe["value"]
    if isinstance(keyframe, tuple | list) and len(keyframe) == 2:
        return keyframe[0], keyframe[1]
    raise mismatch("each keyframe", "a time and a value", keyframe)


class Target(NamedTuple):
    """Where the keyframes of a key go."""

    function: CData
    thing: CData
    vector: bool = False  # though its name does not say so
    sign: float = 1


class Animated:
    __slots__ = ()
    _session: Session

    def _target(self, key: str) -> Target:
        raise NotImplementedError

    def animate(
        self, key: str, keyframes: Keyframes | None, *, ease: Ease = "linear", loop: bool = False
    ) -> None:
        """Gives a value keyframes. None ends them.

        A world's key is "gravity", and a group's "params.NAME" or "style.NAME", in the world's
        time. That of anything else is an attribute, timed from when the thing was added.
        """
        function, thing, vector, sign = self._target(key)
        if keyframes is None:
            call(function, thing, encode(key), ffi.NULL)
            return
        dimensions = self._session.dimensions
        rows = [
            (real("time", time), [sign * x for x in numbers_of(key, value, dimensions, vector)])
            for time, value in map(pair_of, keyframes)
        ]
        table = ffi.new("silt_value_keyframe[]", rows)
        animation = defaults("animation")
        Converter().assign(animation, "ease", ease)
        animation.keyframes, animation.keyframe_count = table, len(rows)
        animation.loop = flag("loop", loop)
        call(function, thing, encode(key), animation)
