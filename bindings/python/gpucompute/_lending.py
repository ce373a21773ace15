"""Lending an Array to other libraries: the buffer protocol, DLPack and the CUDA array interface."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _dtype, _native, _streams
from ._numpy import np
from ._usage import note_export

if TYPE_CHECKING:
    from ._array import Array


def _lend_to_host(self: Array) -> None:
    if not self._is_on_host:
        raise BufferError(
            "the host cannot reach device memory: copy it with to_numpy() or Queue.copy()"
        )
    for event in self._running_work():
        event.wait()
    note_export(self._usage)


def _lend_to_streams(self: Array, streams: _streams.Streams) -> None:
    if not streams:
        self._usage.running()  # gives launches an event, which shows their failure
        self._usage.raise_failure()
    elif events := self._running_work():
        for stream in _streams.open_all(streams):
            stream.follow(events)
    note_export(self._usage)


def describe_buffer(self: Array) -> tuple[str, int, tuple[int, ...], bool]:
    """Called for the buffer protocol."""
    if not self._dtype.format:
        raise BufferError(f"the buffer protocol has no {self._dtype.name}: view() gives bytes")
    self._check_contiguous()
    _lend_to_host(self)
    return self._dtype.format, self._dtype.size, self.shape, self.readonly


def as_numpy(self: Array, dtype: Any = None, copy: bool | None = None) -> Any:
    """NumPy ignores why the buffer protocol failed, and tries this next."""
    refusal, self._refusal = self._refusal, None
    if refusal is not None:
        raise refusal
    if self._dtype.name == "bfloat16":
        raise BufferError("the buffer protocol has no bfloat16")
    reach = self._reach
    memory = memoryview(self._part(reach.start, (len(reach),), _dtype.BYTE))
    view = np.ndarray(self.shape, self._dtype.numpy, memory, -reach.start, self.strides)
    return np.array(view, dtype, copy=copy)


def dlpack_device(self: Array) -> tuple[int, int]:
    gpu = None if self.kind == "host" else _streams.dlpack_device(self.device)
    return gpu or (_streams.CPU, 0)


def dlpack(
    self: Array,
    *,
    stream: int | None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    if self._dtype.fields is not None:
        raise BufferError("DLPack has no records: take a field, or view() the bytes")
    own, host = self.__dlpack_device__(), (_streams.CPU, 0)
    place = own if dl_device is None else (int(dl_device[0]), dl_device[1])
    if place not in (host, _streams.dlpack_device(self.device)):
        raise BufferError(f"the array cannot go to DLPack device {place[0]}:{place[1]}")
    versioned = max_version is not None and max_version[0] >= 1
    is_there = self._is_on_host if place == host else place == own
    # Only a consumer that names a place, or asks for a copy, expects to get one.
    if copy is None:
        copy = dl_device is not None and not is_there
    if not copy and not is_there:
        raise BufferError("the array is elsewhere, so it takes a copy: pass copy=True")
    if not copy and self.readonly and not versioned:
        raise BufferError("the array is read-only, which DLPack before version 1 cannot say")

    # PyTorch crashes on a negative stride.
    if not copy and any(stride < 0 or stride % self.itemsize for stride in self.strides):
        raise BufferError(f"DLPack cannot be given the strides {self.strides}: call copy() first")

    array = self
    if copy:
        array, copied = self._copy("host" if place == host else "device")
        # Nothing else would keep a later command from overwriting the original too soon.
        copied.wait()
    owner: object = array
    if place == host:
        _lend_to_host(array)
    else:
        # The stream -1 asks for no order.
        handle = None if stream == -1 else stream or _streams.default_stream(self.device)
        _lend_to_streams(array, set() if handle is None else {(self.device, handle)})
        owner = _streams.Loan(array, handle)
    element = self._dtype.code, 8 * self._dtype.size
    layout = array.shape, tuple(stride // array.itemsize for stride in array.strides)
    return _native.dlpack_give(
        owner, array._address, place, element, layout, array.readonly, copy, versioned
    )


def cuda_array_interface(self: Array) -> dict[str, Any]:
    """A consumer does not say which stream it uses, nor when it has finished. So the default stream
    and the current ones of PyTorch and CuPy all wait, and the loan lasts as long as this object."""
    if dlpack_device(self)[0] == _streams.CPU or self._dtype.name == "bfloat16":
        raise AttributeError("only memory of a cuda or hip device has __cuda_array_interface__")
    stream = _streams.default_stream(self.device)
    borrower = self._borrower or _streams.Borrower(self.device, stream)
    _lend_to_streams(self, borrower.streams())
    if not stream:  # the interface has no number for HIP's default stream
        for event in self._running_work():
            event.wait()
    if self._borrower is None:
        self._borrower = borrower
        self._usage.lend(borrower)
    dtype = self._dtype.numpy
    return {
        "version": 3,
        "shape": self.shape,
        "typestr": dtype.str,
        "descr": dtype.descr,
        "data": (self.address if self.size else 0, self.readonly),
        "strides": None if self._is_contiguous else self.strides,
        "stream": stream or None,
    }
