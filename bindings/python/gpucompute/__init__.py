"""One program and one kernel source on NVIDIA, AMD and Intel GPUs and on the CPU."""

# The modules of operations refer to _array as it does to them, so it has to start the import.
from . import _array, _errors, _event, _native  # noqa: F401
from ._algorithms import bincount, histogram, reduce, scan, select
from ._array import Array
from ._buffer import Buffer
from ._creation import arange, empty, empty_like, full, ones, to_device, zeros, zeros_like
from ._device import Context, Device, DeviceInfo
from ._elementwise import elementwise
from ._errors import (
    BuildError,
    CancelledError,
    DeviceLostError,
    Error,
    InvalidArgumentError,
    NotFoundError,
    OutOfMemoryError,
    UnavailableError,
    UnsupportedError,
)
from ._event import Event, UserEvent
from ._foreign import asarray
from ._graph import Graph
from ._image import Image, ImageRegion, Sampler
from ._kernel import Kernel, KernelInfo, Local, Occupancy, Parameter
from ._module import Module, compile_bundle
from ._queue import Queue
from ._sorting import sort_by_key
from ._structs import declare_struct

__version__ = _native.version
__all__ = [
    "Array",
    "Buffer",
    "BuildError",
    "CancelledError",
    "Context",
    "Device",
    "DeviceInfo",
    "DeviceLostError",
    "Error",
    "Event",
    "Graph",
    "Image",
    "ImageRegion",
    "InvalidArgumentError",
    "Kernel",
    "KernelInfo",
    "Local",
    "Module",
    "NotFoundError",
    "Occupancy",
    "OutOfMemoryError",
    "Parameter",
    "Queue",
    "Sampler",
    "UnavailableError",
    "UnsupportedError",
    "UserEvent",
    "arange",
    "asarray",
    "bincount",
    "compile_bundle",
    "declare_struct",
    "elementwise",
    "empty",
    "empty_like",
    "full",
    "histogram",
    "ones",
    "reduce",
    "scan",
    "select",
    "sort_by_key",
    "to_device",
    "zeros",
    "zeros_like",
]

_native.introduce(Event, _errors.make_error, _event.open_user_events)
