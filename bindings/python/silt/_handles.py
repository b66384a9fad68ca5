"""What groups, colliders, emitters, forces and probes have in common."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from ._errors import StateError, unknown
from ._library import CData, rows
from ._session import Session


class Handle:
    """Something in a world. It keeps that world from being collected."""

    __slots__ = ("__weakref__", "_notes", "_pointer", "_session")

    def __init__(self, session: Session, pointer: CData) -> None:
        self._session, self._pointer = session, pointer
        self._notes = session.notes.setdefault(pointer, {})
        if "name" not in self._notes:
            self._notes["name"] = self._choose_name()

    def _choose_name(self) -> str:
        raise NotImplementedError

    @property
    def name(self) -> str:
        return str(self._notes["name"])

    @property
    def _c(self) -> CData:
        self._session.resources.check()
        if self._pointer is None:
            raise StateError(f"the {type(self).__name__.lower()} {self.name!r} has been removed")
        return self._pointer

    def _remove(self, remove: Callable[[CData], None]) -> None:
        pointer, self._pointer = self._c, None
        del self._session.handles[pointer], self._session.notes[pointer]
        remove(pointer)

    def __reduce__(self) -> str:
        raise TypeError("a part of a world cannot be pickled or copied")

    def __repr__(self) -> str:
        return f"<silt.{type(self).__name__} {self.name!r}>"


H = TypeVar("H", bound=Handle)


def handles(session: Session, kind: type[H], getter: Callable[..., CData], owner: CData) -> list[H]:
    found = []
    for pointer in rows(getter, owner):
        handle = session.handles.get(pointer)
        if handle is None:
            handle = session.handles[pointer] = kind(session, pointer)
        found.append(handle)
    return found


class ByName(Mapping[str, H]):
    """A world's things of one kind, in the order in which they were added."""

    def __init__(self, session: Session, kind: type[H], getter: Callable[..., CData]) -> None:
        self._session, self._kind, self._getter = session, kind, getter

    def _all(self) -> list[H]:
        return handles(self._session, self._kind, self._getter, self._session.world)

    def __getitem__(self, name: str) -> H:
        for handle in self._all():
            if handle.name == name:
                return handle
        raise unknown(self._kind.__name__.lower(), name, self)

    def __iter__(self) -> Iterator[str]:
        return iter([handle.name for handle in self._all()])

    def __len__(self) -> int:
        return len(self._all())

    def __repr__(self) -> str:
        return repr(dict(self))
