"""Memory with a shape and an element type."""

import math
import operator
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias

from . import _dtype, _native, _streams
from ._device import Device
from ._errors import choose
from ._event import Event

if TYPE_CHECKING:
    from ._queue import Queue

Shape: TypeAlias = SupportsIndex | Iterable[SupportsIndex]
Kind: TypeAlias = Literal["device", "host", "shared"]


def parse_shape(shape: Shape) -> tuple[int, ...]:
    sizes = tuple(map(operator.index, shape if isinstance(shape, Iterable) else (shape,)))
    if any(size < 0 for size in sizes):
        raise ValueError(f"the shape {sizes} has a negative size")
    return sizes


def parse_slice(index: slice, length: int) -> tuple[int, int]:
    """The start and length of a slice with no step."""
    if not isinstance(index, slice) or index.step not in (None, 1):
        raise TypeError(f"only a slice with no step gives a view, and the index is {index!r}")
    start, stop, _ = index.indices(length)
    return start, max(stop - start, 0)


class Array(_native.Array):
    """Contiguous memory, in row order. Its contents start undefined.

    `kind` is where it lives: on the "device", pinned on the "host", or "shared" between them.
    `numpy.asarray()` views host and shared memory, and the `from_dlpack()` of PyTorch and CuPy
    views a GPU's. Each is ordered after the commands that have used the array.
    """

    device: Device
    kind: Kind
    shape: tuple[int, ...]
    readonly: bool

    def __init__(
        self, device: Device, shape: Shape, dtype: object = "uint8", *, kind: Kind = "device"
    ) -> None:
        self._describe(device, kind, parse_shape(shape), _dtype.parse(dtype))
        number = choose("kind", kind, ("device", "host", "shared"))
        _native.array_alloc(self, self._uses, self._dtype.element, device, number, self.nbytes)

    def _describe(
        self, device: Device, kind: Kind, shape: tuple[int, ...], dtype: _dtype.Dtype
    ) -> None:
        self.device, self.kind, self.shape, self._dtype = device, kind, shape, dtype
        self.readonly = False
        self._uses: dict[Queue, Event | None] = {}
        """Each queue that has used the memory, and the last such command, if it has an event."""
        self._owner: object = None
        """What keeps the memory, if this does not."""
        self._is_foreign = False
        self._source: object = None
        """The other library's array on a device, whose stream commands keep order with."""

    @staticmethod
    def _borrow(
        owner: object,
        address: int,
        place: tuple[Device, Kind],
        shape: tuple[int, ...],
        dtype: _dtype.Dtype,
        readonly: bool = False,
    ) -> "Array":
        array = Array.__new__(Array)
        array._describe(*place, shape, dtype)
        array._owner, array.readonly, array._is_foreign = owner, readonly, True
        if isinstance(owner, Array):
            array._uses, array._source = owner._uses, owner._source
            array._is_foreign = owner._is_foreign
        _native.array_view(array, array._uses, dtype.element, address, array._is_foreign)
        return array

    @property
    def dtype(self) -> str:
        """The element type's name, which NumPy takes as a dtype."""
        return self._dtype.name

    @property
    def size(self) -> int:
        """In elements."""
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.size * self._dtype.size

    @property
    def address(self) -> int:
        return self._address

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array of no dimensions has no length")
        return self.shape[0]

    def _part(self, offset: int, shape: tuple[int, ...], dtype: _dtype.Dtype) -> "Array":
        place = self.device, self.kind
        return self._borrow(self, self._address + offset, place, shape, dtype, self.readonly)

    def __getitem__(self, rows: slice) -> "Array":
        """A view of some of the first dimension."""
        start, length = parse_slice(rows, len(self))
        row = math.prod(self.shape[1:]) * self._dtype.size
        return self._part(start * row, (length, *self.shape[1:]), self._dtype)

    def view(self, dtype: object = None, shape: Shape | None = None) -> "Array":
        """The same bytes with another element type or shape. Without a shape, it is flat."""
        element = self._dtype if dtype is None else _dtype.parse(dtype)
        sizes = parse_shape(self.nbytes // element.size if shape is None else shape)
        if math.prod(sizes) * element.size != self.nbytes:
            raise ValueError(f"{self.nbytes} bytes are not {element.name} of shape {sizes}")
        return self._part(0, sizes, element)

    def __repr__(self) -> str:
        return f"<Array {self.dtype}{list(self.shape)} in {self.kind} memory of {self.device!r}>"

    def _last_uses(self) -> list[Event]:
        """A failure is reported once, so that the array can be looked at afterwards."""
        events = []
        for queue, event in list(self._uses.items()):
            if event is None or not queue._is_in_order:
                events.append(queue._mark_for_host())
                if queue._is_in_order and self._uses.get(queue) is None:
                    self._uses[queue] = events[-1]
            elif event.done():
                if self._uses.get(queue) is event:
                    del self._uses[queue]
                event.wait()
            else:
                events.append(event)
        return events

    def _wait_for_host(self) -> None:
        if self.kind == "device" and self.device.info.type != "cpu":
            raise BufferError("the host cannot reach device memory: copy it with Queue.copy()")
        for event in self._last_uses():
            event.wait()

    def _lend(self) -> tuple[str, int, tuple[int, ...], bool]:
        """Called for the buffer protocol."""
        if not self._dtype.format:
            raise BufferError(f"the buffer protocol has no {self.dtype}")
        self._wait_for_host()
        return self._dtype.format, self._dtype.size, self.shape, self.readonly

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any:
        """NumPy ignores why the buffer protocol failed, and tries this next."""
        return sys.modules["numpy"].asarray(memoryview(self), dtype=dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        gpu = None if self.kind == "host" else _streams.dlpack_device(self.device)
        return gpu or (_streams.CPU, 0)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        own, host = self.__dlpack_device__(), (_streams.CPU, 0)
        place = own if dl_device is None else (int(dl_device[0]), dl_device[1])
        versioned = max_version is not None and max_version[0] >= 1
        if copy or place not in (own, host) or (self.readonly and not versioned):
            raise BufferError("the array can only be lent as it is, where it is")

        owner: object = self
        if place == host:
            self._wait_for_host()
        else:
            owner = _streams.Loan(self, self.device)
            if stream != -1 and (events := self._last_uses()):
                handle = stream or _streams.default_stream(self.device)
                _streams.Stream(self.device, handle).follow(events)
        element = self._dtype.code, 8 * self._dtype.size
        return _native.dlpack_give(
            owner, self._address, place, element, self.shape, self.readonly, versioned
        )
