"""Keeping order with the CUDA and HIP streams of other libraries."""

import contextlib
import sys
from collections.abc import Iterable
from typing import Any

from . import _native
from ._device import Device
from ._errors import Error
from ._event import Event

# DLPack's kinds of device.
CPU, CUDA, CUDA_HOST, ROCM, ROCM_HOST, CUDA_MANAGED = 1, 2, 3, 10, 11, 13


def dlpack_device(device: Device) -> tuple[int, int] | None:
    """None unless other libraries can share its memory and streams."""
    info = device.info
    if info.backend not in ("cuda", "hip"):
        return None
    return CUDA if info.architecture.startswith("sm_") else ROCM, info.backend_index


def default_stream(device: Device) -> int:
    """DLPack's number for it, which is also a handle that the driver takes."""
    return 1 if device.info.architecture.startswith("sm_") else 0


def current_stream(source: Any, device: Device) -> int:
    """The stream on which the library that made `source` would work on it now."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    stream = 0
    if torch is not None and isinstance(source, torch.Tensor):
        stream = torch.cuda.current_stream(source.device).cuda_stream
    elif cupy is not None and isinstance(source, cupy.ndarray):
        stream = cupy.cuda.get_current_stream(source.device.id).ptr
    return stream or default_stream(device)


class Stream(_native.Handle):
    """Another library's stream, for as long as one command takes to enqueue."""

    def __init__(self, device: Device, stream: int) -> None:
        _native.queue_create(self, device, 0, 0, stream, None)

    def mark(self) -> Event:
        return _native.enqueue_marker(self, (), False)

    def follow(self, events: Iterable[Event]) -> None:
        """Makes later work on the stream wait, on the host if the driver cannot."""
        marker = _native.enqueue_marker(self, events, True)
        if marker._is_held() or marker.done():
            marker.wait()


class Loan:
    """Keeps an array that another library has on a device, through DLPack."""

    def __init__(self, array: object, device: Device) -> None:
        self.array, self.device = array, device

    def __del__(self) -> None:
        # The borrower lets go while its kernels still run. Freed memory is not reused before every
        # earlier command has ended, and this makes those kernels part of one. Only the default
        # stream is certain to exist still.
        with contextlib.suppress(Error):
            Stream(self.device, default_stream(self.device)).mark()
