"""The exceptions: one for each of silt's codes."""

from collections.abc import Iterable

from ._library import CData, ffi, lib


class Error(Exception):
    """Any failure that silt reports."""


class InputError(Error, ValueError):
    """An argument, a scene or a file that it names is wrong."""


class UnknownNameError(InputError, KeyError):
    """There is no group, field, parameter or other thing of that name."""

    __str__ = BaseException.__str__  # KeyError would put it in quotes


class SolverError(Error):
    """A solver is missing, is malformed or does not compile."""


class UnsupportedError(Error):
    """This machine lacks the OpenGL, or the program, that is needed."""


class LimitError(Error):
    """Past a limit of silt or of the device."""


class OutOfMemoryError(Error, MemoryError):
    """Host or GPU memory ran out."""


class DeviceError(Error):
    """The driver reported an error, or lost the context."""


class UnstableError(Error):
    """The simulation has blown up, or is no longer finite."""


class FileError(Error, OSError):
    """Output could not be written, or would replace something."""


class StateError(Error, RuntimeError):
    """Something was used after it was closed or removed, or from the wrong thread."""


class SiltWarning(UserWarning):
    """Something in a scene or a checkpoint is probably not what was meant."""


CLASSES: dict[int, type[Error]] = {
    lib.SILT_ERROR_INPUT: InputError,
    lib.SILT_ERROR_SOLVER: SolverError,
    lib.SILT_ERROR_UNSUPPORTED: UnsupportedError,
    lib.SILT_ERROR_LIMIT: LimitError,
    lib.SILT_ERROR_MEMORY: OutOfMemoryError,
    lib.SILT_ERROR_DEVICE: DeviceError,
    lib.SILT_ERROR_UNSTABLE: UnstableError,
    lib.SILT_ERROR_FILE: FileError,
}


def message_of(string: CData) -> str:
    """A message of silt's, with Python's options in place of the command's."""
    message: str = ffi.string(string).decode(errors="replace")
    if message.startswith("command line: "):
        message = message.replace("command line", "overrides", 1)
    return message.replace("with --allow-plugin", "with allow_plugin=True")


def exception_for(error: CData) -> Error:
    return CLASSES.get(error.code, Error)(message_of(error.message))


def unknown(kind: str, name: object, known: Iterable[str]) -> UnknownNameError:
    listed = ", ".join(known) or "none"
    return UnknownNameError(f"there is no {kind} {name!r}; there are: {listed}")
