"""Calls into C, and C's calls back. An exception cannot cross C, so it waits here meanwhile."""

import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType, TracebackType

from ._errors import SiltWarning, exception_for, message_of
from ._library import CData, ffi

# What a callback tells the engine, so that it stops.
RAISED = b"a Python function raised an exception"


class CallState(threading.local):
    inside = False  # C is running, so any Python on this thread was called by it
    raised: BaseException | None = None


state = CallState()


def call(function: Callable[..., CData], *arguments: object) -> CData:
    """Calls a function whose last argument is a silt_error, and raises that."""
    error = ffi.new("silt_error *")
    was_inside = state.inside
    try:
        state.inside = True
        result = function(*arguments, error)
    finally:
        state.inside = was_inside
        raised, state.raised = state.raised, None
    if raised and (result or RAISED in ffi.string(error.message)):
        raise raised
    if not result:
        raise exception_for(error) from raised
    return result


def callback(ctype: CData, function: Callable[..., object], abort: Callable[..., object]) -> CData:
    """A C function. If it raises, `abort` is given its arguments, and `call` raises in turn."""

    def enter(*arguments: object) -> object:
        return function(*arguments)

    # Unlike a `try`, this also catches a signal that is handled as `enter` begins.
    def on_error(_: object, raised: BaseException, traceback: TracebackType | None) -> None:
        state.raised = state.raised or raised
        if traceback:
            abort(*traceback.tb_frame.f_locals["arguments"])

    return ffi.callback(ctype, enter, onerror=on_error)


def warn(message: str) -> None:
    """Warns at the line that called into the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").split(".")[0] in ("silt", "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SiltWarning, stacklevel=level)


@contextmanager
def relayed_warnings() -> Iterator[CData]:
    """A silt_warn_fn, whose messages become warnings once C has returned."""
    messages: list[str] = []
    # The variable keeps the function alive for the block, as a pointer in a struct would not.
    note = callback(
        "silt_warn_fn *", lambda _, text: messages.append(message_of(text)), lambda *_: None
    )
    yield note
    for message in messages:
        warn(message)


@contextmanager
def interrupt_deferred() -> Iterator[None]:
    """Holds back one Ctrl-C until the block has ended. A second takes effect at once."""
    usual = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield
        return
    heard: list[int] = []

    def note(number: int, _: FrameType | None) -> None:
        signal.signal(signal.SIGINT, usual)
        heard.append(number)

    signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if heard:
        usual(heard[0], None)
