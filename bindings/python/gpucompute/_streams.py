"""The CUDA and HIP streams on which other libraries work."""

import contextlib
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native
from ._device import Device
from ._errors import Error, UnsupportedError
from ._event import Event, keep_until

if TYPE_CHECKING:
    from ._array import Array

# DLPack's kinds of device.
CPU, CUDA, CUDA_HOST, ROCM, ROCM_HOST, CUDA_MANAGED = 1, 2, 3, 10, 11, 13

Streams: TypeAlias = set[tuple[Device, int]]
"""Each is a device, and the handle of one of its streams."""


def dlpack_device(device: Device) -> tuple[int, int] | None:
    """None unless other libraries can share its memory and streams."""
    info = device.info
    if info.backend not in ("cuda", "hip"):
        return None
    return CUDA if info.architecture.startswith("sm_") else ROCM, info.backend_index


def default_stream(device: Device) -> int:
    """DLPack's number for it, which is also a handle that the driver takes."""
    return 1 if device.info.architecture.startswith("sm_") else 0


def _torch_in_use() -> Any:
    torch = sys.modules.get("torch")
    return torch if torch is not None and torch.cuda.is_initialized() else None


class NamedStream(NamedTuple):
    """Stands for an array that came by the CUDA array interface, with the stream that it named."""

    handle: int | None


def current_stream(source: Any, device: Device) -> int:
    """The stream on which the library that made `source` would work on it now."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    stream = 0
    if isinstance(source, NamedStream):
        stream = source.handle or 0
    elif torch is not None and isinstance(source, torch.Tensor):
        stream = torch.cuda.current_stream(source.device).cuda_stream
    elif cupy is not None and isinstance(source, cupy.ndarray):
        stream = cupy.cuda.get_current_stream(source.device.id).ptr
    return stream or default_stream(device)


def _current_streams(device: Device) -> dict[int, object]:
    """Those of PyTorch and CuPy, by handle. A stream lasts for as long as its object is kept."""
    found = {}
    if torch := _torch_in_use():
        stream = torch.cuda.current_stream(device.info.backend_index)
        found[stream.cuda_stream or default_stream(device)] = stream
    if cupy := sys.modules.get("cupy"):
        stream = cupy.cuda.get_current_stream(device.info.backend_index)
        found[stream.ptr or default_stream(device)] = stream
    return found


def _is_capturing() -> bool:
    """Whether this thread is capturing a graph in PyTorch or CuPy."""
    torch, cupy = _torch_in_use(), sys.modules.get("cupy")
    if torch and torch.cuda.is_current_stream_capturing():
        return True
    stream = cupy.cuda.get_current_stream() if cupy else None
    return bool(stream is not None and stream.ptr and stream.is_capturing())


class Stream(_native.Handle):
    """Another library's stream, for as long as one command takes to enqueue."""

    def __init__(self, device: Device, stream: int) -> None:
        _native.queue_create(self, device, 0, (0, 0), stream, None)

    def mark(self) -> Event:
        return _native.enqueue_marker(self, (), False)

    def follow(self, events: Iterable[Event]) -> None:
        """Makes later work on the stream wait, on the host if the driver cannot. The other library
        would never learn of a failure, so one that is known is raised."""
        marker = _native.enqueue_marker(self, events, True)
        if marker._is_held() or marker.done():
            marker.wait()


def open_all(streams: Streams) -> list[Stream]:
    """A marker on a stream that is being captured would never run, and would spoil the capture."""
    if streams and _is_capturing():
        raise UnsupportedError(
            "an array that is shared with PyTorch or CuPy cannot be used while they capture a graph"
        )
    return [Stream(*stream) for stream in streams]


class Borrower:
    """A library that has an Array's memory on a GPU, and the streams on which it may be using it:
    the one that it asked for it on, and whichever is current in PyTorch and CuPy."""

    def __init__(self, device: Device, stream: int | None) -> None:
        self.device, self._first = device, stream
        self._kept = _current_streams(device)

    def streams(self) -> Streams:
        handles = {self._first, *_current_streams(self.device)}
        return {(self.device, handle) for handle in handles if handle is not None}


class Loan:
    """Lasts for as long as another library has an array on a GPU, through DLPack."""

    def __init__(self, array: "Array", stream: int | None) -> None:
        self._lent = array, Borrower(array.device, stream)
        array._usage.lend(self._lent[1])

    def __del__(self, _is_exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        if not _is_exiting() and hasattr(self, "_lent"):
            end_loan(*self._lent)


_ended_loans: list[tuple["Array", Borrower]] = []
"""They wait here while a graph is being captured, and still count as lent."""


def end_loan(array: "Array", borrower: Borrower) -> None:
    _ended_loans.append((array, borrower))
    take_back_loans()


def take_back_loans() -> None:
    """A borrower lets go while its kernels still run. So its streams are marked, the memory is kept
    until they get there, and later commands on it wait for that too."""
    if not _ended_loans or _is_capturing():
        return
    with contextlib.suppress(IndexError):  # another thread may take the last one
        while True:
            array, borrower = _ended_loans.pop()
            streams = borrower.streams() | {(array.device, default_stream(array.device))}
            ends = []
            with contextlib.suppress(Error):  # a lost device runs nothing more
                ends = [Stream(*stream).mark() for stream in streams]
            array._usage.take_back(borrower, ends)
            for end in ends:
                keep_until(end, array)
