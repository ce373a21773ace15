"""Queues and their commands."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias

from . import _arguments, _dtype, _native, _streams
from ._array import Array
from ._buffer import Buffer
from ._device import Device
from ._errors import Error, choose
from ._event import After, Event, keep_until, release_ended
from ._foreign import asarray
from ._image import Image, ImageRegion
from ._kernel import Kernel

if TYPE_CHECKING:
    from ._graph import Graph

Sizes: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
_Place: TypeAlias = Array | Buffer | ImageRegion


class Queue(_native.Queue):
    """Runs commands on one device, in order unless `out_of_order`.

    Every command takes `after`, an event or several to wait for, and returns its own Event at once;
    a launch does only if asked.

    Wherever one takes an Array, it takes the arrays of NumPy, PyTorch and CuPy too, with no copy.
    It keeps them alive until it ends, and stays in order with PyTorch's or CuPy's current stream.

    `stream` puts the queue on an existing stream: its address, or a stream of PyTorch or CuPy.
    """

    def __init__(
        self,
        device: Device,
        *,
        out_of_order: bool = False,
        profiling: bool = False,
        priority: Literal["low", "normal", "high"] = "normal",
        stream: Any = None,
    ) -> None:
        self.device = device
        self._is_in_order = not out_of_order
        self._graph: Graph | None = None
        self._stream: int | None = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
        if self._stream == 0:
            self._stream = _streams.default_stream(device)
        level = choose("priority", priority, ("low", "normal", "high")) - 1
        flags = bool(out_of_order) | bool(profiling) << 1
        _native.queue_create(self, device, flags, level, self._stream, stream)

    @property
    def stream(self) -> int:
        """The address of the native stream, as for torch.cuda.ExternalStream()."""
        self._stream = _native.queue_get_native(self)
        return self._stream

    def _launch(
        self,
        kernel: Kernel,
        size: Sizes,
        /,
        *args: object,
        group: Sizes | None = None,
        offset: Sizes | None = None,
        cluster: Sizes | None = None,
        cooperative: bool = False,
        after: After = (),
        event: bool = False,
    ) -> Event | None:
        """Every launch() that native/launch.c does not make by itself."""
        values = _arguments.convert_all(kernel, self.device, args)
        call = kernel, size, group, offset, cluster, cooperative, values
        launched = self._run(_native.enqueue_launch, after, values, call)
        if self._graph is not None:
            self._graph._launches[launched] = kernel, self.device
        return launched if event else None

    def copy(self, to: object, source: object, *, after: After = ()) -> Event:
        """Copies between arrays, buffers and images, or slices of them, of the same size."""
        target, origin = self._writable(to), self._place(source)
        if target.nbytes != origin.nbytes:
            raise ValueError(f"cannot copy {origin.nbytes} bytes to {target.nbytes}")
        if isinstance(target, Array) and isinstance(origin, Array):
            elements = target._dtype.element, origin._dtype.element
            if 0 not in elements and elements[0] != elements[1]:
                raise TypeError(f"a copy does not convert {origin.dtype} to {target.dtype}")

        places = target, origin
        ends = _for_native(target), _for_native(origin)
        if isinstance(target, ImageRegion) and isinstance(origin, ImageRegion):
            if target.shape != origin.shape:
                raise ValueError(f"cannot copy texels of shape {origin.shape} to {target.shape}")
            return self._run(_native.enqueue_image_copy, after, places, *ends)
        if isinstance(target, ImageRegion):
            return self._run(_native.enqueue_image_write, after, places, *ends)
        if isinstance(origin, ImageRegion):
            return self._run(_native.enqueue_image_read, after, places, *ends)
        return self._run(_native.enqueue_copy, after, places, *ends, target.nbytes)

    def fill(self, to: object, value: Any, *, after: After = ()) -> Event:
        """Fills an array with a number or bytes, a buffer with a NumPy scalar or bytes, or an image
        with four channels."""
        target = self._writable(to)
        end = _for_native(target)
        if isinstance(target, ImageRegion):
            return self._run(_native.enqueue_image_fill, after, (), end, target._color_words(value))
        pattern = _arguments.pack_element(
            value, target._dtype if isinstance(target, Array) else None
        )
        return self._run(_native.enqueue_fill, after, (target,), end, pattern, target.nbytes)

    @contextlib.contextmanager
    def map(
        self,
        buffer: Buffer,
        access: Literal["read", "write", "read_write"] = "read_write",
        *,
        after: After = (),
    ) -> Iterator[Array]:
        """Waits for a buffer's bytes, and lends them to the host until the `with` block ends."""
        mode = choose("access", access, ("read", "write", "read_write")) + 1
        event, address = _native.enqueue_buffer_map(self, after, buffer, buffer.nbytes, mode)
        try:
            event.wait()
            shape = (buffer.nbytes,)
            yield Array._borrow(
                buffer, address, (self.device, "host"), shape, _dtype.BYTE, access == "read"
            )
        finally:
            _native.enqueue_buffer_unmap(self, (), buffer, address)

    def replay(self, graph: "Graph", *, after: After = ()) -> Event:
        """Runs a recorded graph."""
        return self._run(_native.enqueue_graph, after, graph._arrays(), graph)

    def marker(self, *, after: After = ()) -> Event:
        """Ends when every earlier command has."""
        return _native.enqueue_marker(self, after, False)

    def barrier(self, *, after: After = ()) -> Event:
        """A marker that every later command waits for."""
        return _native.enqueue_marker(self, after, True)

    def finish(self) -> None:
        """Blocks, without the GIL, until every command has ended. Raises the first failure since
        the last finish, after which the queue runs commands again."""
        # Unlike the library's finish, this wait can be interrupted.
        if self._graph is None:
            with contextlib.suppress(Error):
                self.marker().wait()
        try:
            _native.queue_finish(self)
        finally:
            release_ended()

    def _mark_for_host(self) -> Event:
        if self._graph is not None:
            raise BufferError("the array is in use on a queue that is recording a graph")
        return self.marker()

    def _place(self, value: object) -> _Place:
        if isinstance(value, Image):
            return value[:]
        return value if isinstance(value, Buffer | ImageRegion) else asarray(value, self.device)

    def _writable(self, value: object) -> _Place:
        place = self._place(value)
        if isinstance(place, Array) and place.readonly:
            raise ValueError("the destination is read-only")
        return place

    def _other_streams(self, arrays: Iterable[Array]) -> list[_streams.Stream]:
        handles = {
            (array.device, _streams.current_stream(array._source, array.device))
            for array in arrays
            if array._source is not None
        }
        return [_streams.Stream(*handle) for handle in handles - {(self.device, self._stream)}]

    def _run(
        self, enqueue: Callable[..., Event], after: After, used: Iterable[object], *args: object
    ) -> Event:
        """Enqueues a command, and sees to the order and the lifetime of the arrays that it uses."""
        arrays = [value for value in used if isinstance(value, Array)]
        if self._graph is not None:
            event = enqueue(self, after, *args)
            self._graph._used[event] = arrays
            return event

        streams = self._other_streams(arrays)
        awaited = list(after) if isinstance(after, Iterable) else [after]
        event = enqueue(self, awaited + [stream.mark() for stream in streams], *args)
        for array in arrays:
            array._uses[self] = event
        if foreign := [array for array in arrays if array._is_foreign]:
            keep_until(event, foreign)
        # A stream cannot wait for a command that the library holds, and blocking could deadlock.
        if streams and not event._is_held():
            for stream in streams:
                _native.enqueue_marker(stream, event, True)
        return event


def _for_native(place: _Place) -> object:
    if isinstance(place, ImageRegion):
        return place._for_native()
    return place.address if isinstance(place, Array) else place
