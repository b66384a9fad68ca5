"""Going back and forth among a world's frames."""

from dataclasses import dataclass

from ._calls import call
from ._errors import InputError, StateError
from ._library import CData, lib
from ._session import Session
from ._structs import real, whole

MAX_FRAME = 2**32 - 1
MOST_MEBIBYTES = 2**24


@dataclass(frozen=True)
class TimelineInfo:
    first: int  # the earliest frame that it can go back to
    reached: int  # the latest that has been simulated since the last edit
    checkpoints: int
    bytes: int
    budget: int


class Timeline:
    """While a world has one, step and restore it only through this.

    Make a new one when the world gains or loses a group, an emitter or a collider, or changes a
    solver.
    """

    __slots__ = ("_pointer", "_session")

    def __init__(self, session: Session, mebibytes: float) -> None:
        if not 0 <= real("mebibytes", mebibytes) <= MOST_MEBIBYTES:
            raise InputError(f"mebibytes must be from 0 to {MOST_MEBIBYTES}, not {mebibytes}")
        budget = int(mebibytes * 2**20)
        made = call(lib.silt_timeline_create, session.world, 1 / session.fps, budget)
        if session.timeline is not None:
            session.resources.release(session.timeline, lib.silt_timeline_destroy)
        self._pointer = session.timeline = session.resources.hold(made, lib.silt_timeline_destroy)
        self._session = session

    def __reduce__(self) -> str:
        raise TypeError("a timeline cannot be pickled or copied")

    @property
    def _c(self) -> CData:
        self._session.resources.check()
        if self._session.timeline is not self._pointer:
            raise StateError("this timeline has been replaced by another")
        return self._pointer

    @property
    def info(self) -> TimelineInfo:
        now = lib.silt_timeline_get_info(self._c)
        return TimelineInfo(
            now.first, now.reached, now.checkpoints, int(now.bytes), int(now.budget)
        )

    def step(self, frames: int = 1) -> None:
        """Advances. From before an edit, that is an edit too."""
        timeline = self._c
        for _ in range(whole("frames", frames, 0, MAX_FRAME)):
            self._session.advance(lib.silt_timeline_step, timeline)

    def edit(self) -> None:
        """Call this on any other change to how the world will go on. It forgets later frames."""
        lib.silt_timeline_edit(self._c)

    def nearest(self, frame: int) -> int:
        """Where a seek would end. Before the last edit, that is the nearest earlier checkpoint."""
        return int(lib.silt_timeline_nearest(self._c, whole("frame", frame, 0, MAX_FRAME)))

    def seek(self, frame: int) -> int:
        """Goes there, with the same bits as before, or simulates on to it. Returns the frame."""
        goal = self.nearest(frame)
        while True:  # a step at a time, so that Ctrl-C is heard
            self._session.advance(lib.silt_timeline_seek, self._c, goal, 1)
            if lib.silt_world_frame(self._session.world) == (goal := self.nearest(goal)):
                return goal
