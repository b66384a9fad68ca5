"""Colliders, emitters and forces. Their attributes are named as a scene's keys are."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from numpy.typing import ArrayLike

from ._animation import Animated, Target
from ._calls import call
from ._errors import InputError
from ._keys import Changeable, Color, Groups, Key, Material, Repeated
from ._library import CData, decode, encode, ffi, lib
from ._mesh import Mesh, create_polygon, send_vertices
from ._session import loading
from ._structs import Converter, Vector, angles, choose, members, mismatch, reals, word_of, words

MESH_KEYS = ("mesh", "file", "points")
MOTION_KEYS = ("position", "rotation", "velocity", "spin", "keyframes", "loop")


def euler_angles(x: float, y: float, z: float, w: float) -> Vector:
    """The turns about x, then y, then z that a quaternion makes."""
    # Half the sum and half the difference of the outer turns stay defined in gimbal lock.
    total, difference = math.atan2(z + x, w - y), math.atan2(z - x, w + y)
    pitch = 2 * math.atan2(math.hypot(w + y, z - x), math.hypot(w - y, z + x)) - math.pi / 2
    turns = (total - difference, pitch, total + difference)
    return tuple(math.degrees(math.remainder(turn, math.tau)) for turn in turns)


@contextmanager
def new_mesh(desc: CData, changes: Mapping[str, Any]) -> Iterator[None]:
    """Gives a descriptor the mesh that the changes name, if any, for the length of the block."""
    given = [key for key in MESH_KEYS if key in changes]
    if len(given) > 1:
        raise InputError(f"give only one of {' and '.join(given)}")
    mesh = ffi.NULL
    if "points" in given:
        mesh = create_polygon(changes["points"])
    elif "file" in given:
        with loading:
            mesh = call(lib.silt_mesh_load, encode(changes["file"]))
    elif given:
        if not isinstance(changes["mesh"], Mesh):
            raise mismatch("mesh", "a silt.Mesh", changes["mesh"])
        mesh = call(changes["mesh"]._create)
    if mesh:
        desc.mesh = mesh
        desc.shape = words(members(ffi.typeof(desc))["shape"])["mesh"]
    try:
        yield
    finally:
        lib.silt_mesh_destroy(mesh)


class Shape(Key[str]):
    def read(self, desc: CData) -> Any:
        return word_of("silt_shape", desc.shape)

    def convert(self, desc: CData, value: object, converter: Converter) -> CData:
        shapes = words(ffi.typeof("silt_shape"))
        return choose(
            "shape", value, shapes | {"circle": shapes["sphere"], "polygon": shapes["mesh"]}
        )


class Present(Key[Vector]):
    """A part of a collider's motion. It reads as it is now, rather than as it began."""

    def get(self, thing: Any) -> Any:
        state = lib.silt_collider_get_state(thing._c)
        if self.name == "rotation":
            return euler_angles(*state.orientation)
        return tuple(getattr(state, self.name))

    def write(self, desc: CData, value: object, converter: Converter) -> None:
        """The motion is set apart from the descriptor."""


class Collider(Changeable, Animated):
    """Setting `position` or `rotation` makes it jump, and `move` makes it push.

    `set` also takes a new `mesh`, `file` or `points`, and `keyframes` whose times count from now.
    """

    __slots__ = ()

    position = Present()
    rotation = Present()
    velocity = Present()
    spin = Present()
    shape = Shape()
    radius = Key[float]()
    length = Key[float]()
    size = Key[Vector]("extent")
    scale = Repeated()
    mass = Key[float]()
    restitution = Material()
    friction = Material()
    slip = Material()
    groups = Groups()
    color = Color()
    visible = Key[bool]()
    holdout = Key[bool]()
    glass = Key[bool]()
    shadow_catcher = Key[bool]()
    removes = Key[bool]()
    measure = Key[bool]("measured")

    def _choose_name(self) -> str:
        return decode(self._desc().name) or f"collider_{self.id}"

    def _desc(self) -> CData:
        return lib.silt_collider_get_desc(self._c)

    @property
    def id(self) -> int:
        """As kernels and hits know it."""
        return int(lib.silt_collider_get_state(self._c).id)

    @property
    def impulse(self) -> Vector:
        """What particles gave it in the last frame, if it has `measure` or a `mass`."""
        return tuple(lib.silt_collider_get_state(self._c).impulse)

    @property
    def angular_impulse(self) -> Vector:
        return tuple(lib.silt_collider_get_state(self._c).angular_impulse)

    def set(self, **changes: Any) -> None:
        converter = Converter(self._session.dimensions)
        desc = self._changed(changes, converter, *MESH_KEYS, "keyframes", "loop")
        motion = self._motion(changes, converter) if changes.keys() & MOTION_KEYS else None
        if changes.keys() - MOTION_KEYS:
            with new_mesh(desc, changes):
                call(lib.silt_collider_set, self._c, desc)
        if motion:
            call(lib.silt_collider_restart, self._c, motion)

    def _motion(self, changes: Mapping[str, Any], converter: Converter) -> CData:
        """What is not given stays: a body's own velocity, or the steady one of any other."""
        dimensions = converter.dimensions
        steady = self if self.mass else self._desc().motion
        now = {"position": self.position, "rotation": self.rotation}
        now |= {"velocity": steady.velocity, "spin": steady.spin}
        given = now | {key: changes[key] for key in now if key in changes}
        motion = ffi.new("silt_motion *")
        for key, value in given.items():
            turns = key in ("rotation", "spin")
            converter.assign(motion, key, angles(key, value, dimensions) if turns else value)
        if "keyframes" in changes:
            frames, last = [], {key: given[key] for key in ("position", "rotation")}
            for frame in changes["keyframes"]:
                last = last | frame
                frames.append(last | {"rotation": angles("rotation", last["rotation"], dimensions)})
            motion.keyframes = converter.table("silt_keyframe", "keyframes", frames)
            motion.keyframe_count, motion.loop = len(frames), bool(changes.get("loop"))
        elif "loop" in changes:
            raise InputError("loop needs keyframes")
        return motion

    def move(self, position: ArrayLike | None = None, rotation: ArrayLike | None = None) -> None:
        """Glides there over the next frame, pushing what it meets, and stays."""
        pose = pose_of(self, position, rotation)
        call(lib.silt_collider_move, self._c, *pose)

    def _target(self, key: str) -> Target:
        return Target(lib.silt_collider_animate, self._c)

    def deform(self, vertices: ArrayLike) -> None:
        """Each vertex of its mesh glides there over the next frame, pushing what it meets."""
        send_vertices(lib.silt_collider_deform, self._c, vertices, self._session.dimensions)

    def remove(self) -> None:
        self._remove(lib.silt_collider_remove)


def pose_of(thing: "Collider | Emitter", position: object, rotation: object) -> list[list[float]]:
    dimensions = thing._session.dimensions
    return [
        reals("position", thing.position if position is None else position, dimensions, 3),
        angles("rotation", thing.rotation if rotation is None else rotation, dimensions),
    ]


class Placed(Key[Vector]):
    """A part of an emitter's pose, as it began or was last given."""

    def get(self, thing: Any) -> Any:
        began = tuple(getattr(thing._desc().motion, self.name))
        return thing._notes.get(self.name, began)

    def write(self, desc: CData, value: object, converter: Converter) -> None:
        """The pose is set as a whole."""


class Bursts(Key[list[dict[str, float]]]):
    def read(self, desc: CData) -> Any:
        bursts = (desc.bursts[i] for i in range(desc.burst_count))
        return [{"time": burst.time, "count": burst.count} for burst in bursts]

    def convert(self, desc: CData, value: object, converter: Converter) -> CData:
        bursts = converter.table("silt_burst", "bursts", value)
        desc.burst_count = len(bursts)
        return bursts


class Emitter(Changeable, Animated):
    """Its times count from when it was added. A new pose ends any drift, spin or keyframes.

    `set` also takes a new `mesh`, `file` or `points`.
    """

    __slots__ = ()

    position = Placed()
    rotation = Placed()
    rate = Key[float]()
    flow = Key[float]()
    start = Key[float]()
    stop = Key[float]()
    bursts = Bursts()
    period = Key[float]("burst_period")
    radius = Key[float]()
    size = Key[Vector]("extent")
    scale = Repeated("extent")
    direction = Key[Vector]()
    angle = Key[float]()
    speed = Repeated()
    velocity = Key[Vector]()
    inherit = Key[float]()
    lifetime = Repeated()
    particle_radius = Repeated()
    mass = Repeated()
    seed = Key[int]()
    count = Key[int]()
    min_speed = Key[float]()
    budget = Key[int]()

    def _choose_name(self) -> str:
        return f"emitter_{self.id}"

    def _desc(self) -> CData:
        return lib.silt_emitter_get_desc(self._c)

    @property
    def id(self) -> int:
        """What its particles have in their `emitter` field."""
        return int(lib.silt_emitter_id(self._c))

    @property
    def emit(self) -> str:
        return word_of("silt_emit", self._desc().shape)

    def set(self, **changes: Any) -> None:
        converter = Converter(self._session.dimensions)
        desc = self._changed(changes, converter, *MESH_KEYS)
        if "flow" in changes and "speed" not in changes and desc.shape == lib.SILT_EMIT_NOZZLE:
            desc.speed = [0, 0]
        elif "speed" in changes and "flow" not in changes:
            desc.flow = 0
        placed = changes.keys() & {"position", "rotation"}
        if placed:
            pose = pose_of(self, changes.get("position"), changes.get("rotation"))
            desc.motion = ffi.new("silt_motion *", pose)[0]
        with new_mesh(desc, changes):
            call(lib.silt_emitter_set, self._c, desc)
        if placed:  # or else it would stay where `move` left it, if this pose is its first
            self.move(*pose)

    def move(self, position: ArrayLike | None = None, rotation: ArrayLike | None = None) -> None:
        """Glides there over the next frame, emitting on the way, and stays."""
        pose = pose_of(self, position, rotation)
        call(lib.silt_emitter_move, self._c, *pose)
        self._notes.update(position=tuple(pose[0]), rotation=tuple(pose[1]))

    def _target(self, key: str) -> Target:
        return Target(lib.silt_emitter_animate, self._c, vector=key == "size")

    def deform(self, vertices: ArrayLike) -> None:
        """Each vertex of its mesh glides there over the next frame, emitting on the way."""
        send_vertices(lib.silt_emitter_deform, self._c, vertices, self._session.dimensions)

    def remove(self) -> None:
        """Its particles live on."""
        self._remove(lib.silt_emitter_remove)


class Strength(Key[float]):
    """In C a repeller is an attractor of negative strength."""

    def get(self, thing: Any) -> Any:
        return thing._desc().strength * thing._sign


class Turn(Key[Vector]):
    def convert(self, desc: CData, value: object, converter: Converter) -> CData:
        return angles(self.name, value, converter.dimensions)


class Force(Changeable, Animated):
    __slots__ = ()

    strength = Strength()
    position = Key[Vector]()
    radius = Key[float]()
    velocity = Key[Vector]("vector")
    axis = Key[Vector]("vector")
    size = Key[float]("length")
    frequency = Key[float]()
    gusts = Key[float]()
    start = Key[float]()
    stop = Key[float]()
    rotation = Turn()
    scale = Repeated()
    damping = Key[float]()
    tile = Key[bool]("tiled")
    groups = Groups()

    @property
    def _sign(self) -> float:
        """That of its first strength, so that a repeller stays one."""
        desc = self._desc()
        first = math.copysign(1, desc.strength) if desc.kind == lib.SILT_FORCE_ATTRACTOR else 1
        return float(self._notes.setdefault("sign", first))

    def _choose_name(self) -> str:
        taken = {notes.get("name") for notes in self._session.notes.values()}
        numbered = (f"force_{number}" for number in range(1, len(taken) + 2))
        return decode(self._desc().name) or next(name for name in numbered if name not in taken)

    def _desc(self) -> CData:
        return lib.silt_force_get_desc(self._c)

    @property
    def type(self) -> str:
        kind = word_of("silt_force_kind", self._desc().kind)
        if kind == "wind" and not any(self.velocity):
            return "drag"
        return "repeller" if self._sign < 0 else kind

    def set(self, **changes: Any) -> None:
        converter = Converter(self._session.dimensions)
        desc = self._changed(changes, converter)
        desc.strength *= self._sign if "strength" in changes else 1
        call(lib.silt_force_set, self._c, desc)

    def _target(self, key: str) -> Target:
        return Target(lib.silt_force_animate, self._c, sign=self._sign if key == "strength" else 1)

    def remove(self) -> None:
        self._remove(lib.silt_force_remove)
