"""Queues and their commands."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, SupportsIndex, TypeAlias

from . import _arguments, _dtype, _native, _ordering, _streams
from ._array import Array
from ._buffer import Buffer
from ._device import Device, current_queues
from ._errors import Error, choose
from ._event import After, Event, Gated, release_ended
from ._foreign import asarray
from ._image import Image, ImageRegion
from ._kernel import Kernel
from ._usage import History, Usage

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

    Inside `with queue:`, calls of kernels and operations on arrays use it and not `device.queue`.

    `stream` puts the queue on an existing stream: its address, or a stream of PyTorch or CuPy.
    """

    def __init__(
        self,
        device: Device,
        *,
        out_of_order: bool = False,
        profiling: bool = False,
        priority: Literal["low", "normal", "high"] | int = "normal",
        stream: Any = None,
    ) -> None:
        self.device = device
        self._graph: Graph | None = None
        self._stream: int | None = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
        if self._stream == 0:
            self._stream = _streams.default_stream(device)
        if isinstance(priority, str):
            level = choose("priority", priority, ("low", "normal", "high")) - 1, 0
        elif priority < 1:
            raise ValueError(f"priority is {priority}, and the least urgent is 1")
        else:
            level = 0, priority
        flags = bool(out_of_order) | bool(profiling) << 1
        _native.queue_create(self, device, flags, level, self._stream, stream)
        self._all_gated = Gated()
        self._history = History(self, not out_of_order, self._all_gated)
        self._gated = Gated() if out_of_order else self._all_gated
        """Those that every later command waits for."""
        with device._shared.lock:
            device._shared.queues.add(self)

    def __enter__(self) -> Self:
        current_queues.set((self, *current_queues.get()))
        return self

    def __exit__(self, *_: object) -> None:
        queues = list(current_queues.get())
        queues.remove(self)
        current_queues.set(tuple(queues))

    def __del__(self, _is_exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        if not hasattr(self, "_history"):
            return
        try:
            if not _is_exiting():
                with contextlib.suppress(Error):  # whoever reads its arrays meets the error again
                    self._history.drop()
        finally:
            # This cycle is hidden from the collector, and would keep the context from ending, and
            # so from waiting for its work, as Python exits.
            del self._history._open_use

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

        def enqueue(awaited: list[Event], operands: Sequence[object]) -> Event:
            call = kernel, size, group, offset, cluster, cooperative, tuple(operands[:-1])
            return _native.enqueue_launch(self, awaited, call)

        launched = _ordering.run(self, enqueue, after, (*values, kernel), kernel._only_read)
        if self._graph is not None:
            self._graph._launches[launched] = kernel, self.device
        return launched if event else None

    def copy(self, to: object, source: object, *, after: After = ()) -> Event:
        """Copies between arrays, buffers and images, or slices of them, of the same size."""
        target, origin = self._writable(to), self._place(source)
        _check_copy(target, origin)
        return _ordering.run(self, self._enqueue_copy, after, (target, origin), only_read=(1,))

    def _enqueue_copy(self, after: list[Event], places: Sequence[_Place]) -> Event:
        target, origin = places
        ends = _for_native(target), _for_native(origin)
        if isinstance(target, ImageRegion) and isinstance(origin, ImageRegion):
            return _native.enqueue_image_copy(self, after, *ends)
        if isinstance(target, ImageRegion):
            return _native.enqueue_image_write(self, after, *ends)
        if isinstance(origin, ImageRegion):
            return _native.enqueue_image_read(self, after, *ends)
        return _native.enqueue_copy(self, after, *ends, target.nbytes)

    def fill(self, to: object, value: Any, *, after: After = ()) -> Event:
        """Fills an array with a number or bytes, a buffer with a NumPy scalar or bytes, or an image
        with four channels."""
        target = self._writable(to)

        def enqueue(awaited: list[Event], _: object) -> Event:
            end = _for_native(target)
            if isinstance(target, ImageRegion):
                return _native.enqueue_image_fill(self, awaited, end, target._color_words(value))
            dtype = target._dtype if isinstance(target, Array) else None
            if isinstance(target, Array) and target._record and target._dtype.fields is None:
                dtype = None  # another library's records, which pass as bytes
            pattern = _arguments.pack_element(value, dtype)
            return _native.enqueue_fill(self, awaited, end, pattern, target.nbytes)

        return _ordering.run(self, enqueue, after, (target,))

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
        usage = Usage()
        try:
            event.wait()
            shape, readonly = (buffer.nbytes,), access == "read"
            yield Array._borrow(
                buffer, usage, address, (self.device, "host"), shape, _dtype.BYTE, readonly
            )
        finally:
            usage.is_unmapped = True
            _ordering.run(
                self,
                lambda awaited, _: _native.enqueue_buffer_unmap(self, awaited, buffer, address),
                usage.running(),
                (buffer,),
            )

    def replay(self, graph: "Graph", *, after: After = ()) -> Event:
        """Runs a recorded graph."""
        return _ordering.run(
            self,
            lambda awaited, _: _native.enqueue_graph(self, awaited, graph),
            after,
            graph._all_operands(),
        )

    def loop(self, graph: "Graph", word: Any, max_turns: int, *, after: After = ()) -> Event:
        """Replays a graph until `word`, an array of one 32-bit integer, is zero after a turn, or
        until there have been `max_turns`. It is one command, which on CUDA never leaves the GPU."""
        flag = asarray(word, self.device)
        if flag.size != 1 or flag._dtype.name not in ("int32", "uint32"):
            raise TypeError(f"the word must be an array of one 32-bit integer, and is {flag!r}")

        def enqueue(awaited: list[Event], _: object) -> Event:
            return _native.enqueue_graph_loop(self, awaited, graph, flag.address, max_turns)

        return _ordering.run(self, enqueue, after, [*graph._all_operands(), flag])

    def marker(self, *, after: After = ()) -> Event:
        """Ends when every earlier command has."""
        return self._mark(after, is_barrier=False)

    def barrier(self, *, after: After = ()) -> Event:
        """A marker that every later command waits for."""
        return self._mark(after, is_barrier=True)

    def _mark(self, after: After, *, is_barrier: bool) -> Event:
        event = _ordering.run(
            self, lambda awaited, _: _native.enqueue_marker(self, awaited, is_barrier), after, ()
        )
        # On an out-of-order queue too, it follows every earlier command.
        if self._graph is None and not self._history.is_in_order and self._all_gated:
            (self._gated if is_barrier else self._all_gated).add(event)
        return event

    def finish(self) -> None:
        """Blocks, without the GIL, until every command has ended. Raises the first failure since
        the last finish, after which the queue runs commands again."""
        history, period = self._history, 0
        if self._graph is None:
            history.period = period = history.period + 1
        self._wait_for_all()
        try:
            _native.queue_finish(self)
        finally:
            history.finished_periods = max(history.finished_periods, period)
            release_ended()

    def _wait_for_all(self) -> None:
        """Unlike the library's finish, this wait can be interrupted. It raises no failure."""
        if self._graph is None:
            with contextlib.suppress(Error):
                self._history.mark().wait()

    def _place(self, value: object) -> _Place:
        if isinstance(value, Image):
            return value[:]
        if isinstance(value, Buffer | ImageRegion):
            return value
        array = asarray(value, self.device)
        array._check_contiguous()
        return array

    def _writable(self, value: object) -> _Place:
        place = self._place(value)
        if isinstance(place, Array) and place.readonly:
            raise ValueError("the destination is read-only")
        return place


def _check_copy(target: _Place, origin: _Place) -> None:
    """A copy moves bytes, so its ends must agree on what those mean."""
    if target.nbytes != origin.nbytes:
        raise ValueError(f"cannot copy {origin.nbytes} bytes to {target.nbytes}")
    if isinstance(target, Array) and isinstance(origin, Array):
        elements = target._element, origin._element
        if _dtype.BYTES not in elements and elements[0] != elements[1]:
            names = origin._element_name, target._element_name
            raise TypeError(f"a copy does not convert {names[0]} to {names[1]}")
        records = target._dtype.fields, origin._dtype.fields
        if all(each is not None for each in records) and records[0] != records[1]:
            raise TypeError(f"a copy does not convert {records[1]} to {records[0]}")
    elif isinstance(target, ImageRegion) and isinstance(origin, ImageRegion):
        if target.shape != origin.shape:
            raise ValueError(f"cannot copy texels of shape {origin.shape} to {target.shape}")
    elif isinstance(target, ImageRegion) and isinstance(origin, Array):
        target._check_array(origin)
    elif isinstance(origin, ImageRegion) and isinstance(target, Array):
        origin._check_array(target)


def _for_native(place: _Place) -> Any:
    if isinstance(place, ImageRegion):
        return place._for_native()
    return place.address if isinstance(place, Array) else place
