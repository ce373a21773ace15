"""The library's statuses, as exceptions."""

from collections.abc import Sequence


class Error(Exception):
    """A call or a command failed. The message is the library's."""

    status: str = ""
    """The C status, such as "GPC_ERROR_LIMIT"."""
    native_code: int = 0
    """The driver's own code, or 0."""


class InvalidArgumentError(Error, ValueError):
    """An argument is wrong, or is past a limit."""


class NotFoundError(Error, LookupError):
    """Nothing has that name."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device is out of memory."""


class UnsupportedError(Error):
    """The device or its driver cannot do this."""


class UnavailableError(Error):
    """A driver, compiler or device is missing."""


class BuildError(Error):
    """A source does not build, or a binary does not load. The message holds the whole log."""


class DeviceLostError(Error):
    """The device has failed, and takes no more work."""


class CancelledError(Error):
    """A user event was cancelled, or dropped before it completed."""


_CLASSES: dict[str, type[Error]] = {
    "INVALID_ARGUMENT": InvalidArgumentError,
    "INVALID_HANDLE": InvalidArgumentError,
    "LIMIT": InvalidArgumentError,
    "NOT_FOUND": NotFoundError,
    "OUT_OF_HOST_MEMORY": OutOfMemoryError,
    "OUT_OF_DEVICE_MEMORY": OutOfMemoryError,
    "UNSUPPORTED": UnsupportedError,
    "UNAVAILABLE": UnavailableError,
    "BUILD": BuildError,
    "INVALID_BINARY": BuildError,
    "DEVICE_LOST": DeviceLostError,
    "CANCELLED": CancelledError,
}


def make_error(status: str, message: bytes, native_code: int) -> Error:
    error = _CLASSES.get(status.removeprefix("GPC_ERROR_"), Error)(message.decode(errors="replace"))
    error.status = status
    error.native_code = native_code
    return error


def choose(what: str, name: str, names: Sequence[str]) -> int:
    """The value of a C enumeration whose members are `names`, in order."""
    if name not in names:
        raise ValueError(f"{what} is {name!r}, and must be one of {', '.join(map(repr, names))}")
    return names.index(name)
