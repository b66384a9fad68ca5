"""When C objects may be used, and when they are destroyed.

A GL context belongs to one thread, but Python may collect a world on any, even in the middle of a
call to another world. So each thread keeps what it made, and destroys it itself.
"""

import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ._calls import state
from ._errors import StateError
from ._library import CData


class Process:
    """Knows its id without a system call, which would be much of the cost of a step."""

    def __init__(self) -> None:
        self.refresh()
        os.register_at_fork(after_in_child=self.refresh)

    def refresh(self) -> None:
        self.id = os.getpid()


process = Process()


class Resources:
    """The C objects of one world, which are destroyed in the reverse of their order."""

    def __init__(self, owner: object) -> None:
        self._held: list[tuple[CData, Callable[[CData], None]]] = []
        self._process, self._thread = process.id, threading.get_ident()
        self._thread_name = threading.current_thread().name
        self.closed = self.abandoned = False
        self._siblings = local.made.open
        for other in [other for other in self._siblings if other.abandoned]:
            other.close()
        self._siblings.add(self)
        weakref.finalize(owner, self.abandon)

    def hold(self, pointer: CData, destroy: Callable[[CData], None]) -> CData:
        self._held.append((pointer, destroy))
        return pointer

    @contextmanager
    def holding(self, pointer: CData, destroy: Callable[[CData], None]) -> Iterator[CData]:
        """Keeps an object for a block, in which the world may be closed."""
        self.hold(pointer, destroy)
        try:
            yield pointer
        finally:
            self.release(pointer, destroy)

    def release(self, pointer: CData, destroy: Callable[[CData], None]) -> None:
        if not self.closed:
            self._held.remove((pointer, destroy))
            destroy(pointer)

    def is_on_own_thread(self) -> bool:
        return self._thread == threading.get_ident() and self._process == process.id

    def is_usable(self) -> bool:
        return not self.closed and self.is_on_own_thread() and not state.inside

    def check(self) -> None:
        if self.closed:
            raise StateError("this world is closed")
        if not self.is_on_own_thread():
            raise StateError(
                f"a world can be used only on the thread that made it, {self._thread_name}"
                if self._process == process.id
                else "a world can be used only in the process that made it"
            )
        refuse_in_callback()

    def close(self) -> None:
        self.closed = True
        self._siblings.discard(self)
        while self._held:
            pointer, destroy = self._held.pop()
            destroy(pointer)

    def abandon(self) -> None:
        self.abandoned = True
        if self.is_usable():
            self.close()


class ThreadResources:
    """Python drops this as its thread ends, while it is still on that thread."""

    def __init__(self) -> None:
        self.open: set[Resources] = set()

    def __del__(self) -> None:
        for resources in list(self.open):
            if resources.is_on_own_thread():
                resources.close()


class Local(threading.local):
    def __init__(self) -> None:
        self.made = ThreadResources()


local = Local()


def refuse_in_callback() -> None:
    if state.inside:
        raise StateError("a solver's function can use only its arguments, and no world")
