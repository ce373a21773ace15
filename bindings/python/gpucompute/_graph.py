"""Commands that are recorded once and replayed."""

import contextlib
import os
from collections.abc import Iterator, Sequence

from . import _arguments, _native
from ._device import Context, Device
from ._event import Event, Gated
from ._kernel import Kernel
from ._queue import Queue, Sizes


class Graph(_native.Handle):
    """A recording for Queue.replay(). It keeps the arrays that its commands use."""

    def __init__(self, context: Context) -> None:
        _native.graph_create(self, context)
        self._operands: dict[Event, Sequence[object]] = {}
        self._gated = Gated()
        self._launches: dict[Event, tuple[Kernel, Device]] = {}

    @contextlib.contextmanager
    def record(self, *queues: Queue) -> Iterator["Graph"]:
        """Inside the `with` block, what is enqueued on `queues` is recorded instead of run.
        Calls of kernels and operations on arrays go to the first that is on their device."""
        try:
            for queue in queues:
                if isinstance(queue, Queue):
                    queue._history.close_launches()
                _native.graph_record(self, queue)
                queue._graph, queue._is_recording = self, True
            with contextlib.ExitStack() as stack:
                for queue in reversed(queues):
                    stack.enter_context(queue)
                yield self
        finally:
            for queue in queues:
                if queue._graph is self:
                    queue._graph, queue._is_recording = None, False
            _native.graph_finalize(self)

    def update(
        self,
        launch: Event,
        size: Sizes,
        /,
        *args: object,
        group: Sizes | None = None,
        offset: Sizes | None = None,
        cluster: Sizes | None = None,
        cooperative: bool = False,
    ) -> None:
        """Gives the recorded launch that returned `launch` a new range and arguments."""
        if launch is None:
            raise TypeError("cannot update None; a launch gives an Event only with event=True")
        if launch not in self._launches:
            raise ValueError("the event is not that of a launch in this graph")
        kernel, device = self._launches[launch]
        values = _arguments.convert_all(kernel, device, args)
        call = kernel, size, group, offset, cluster, cooperative, values
        _native.graph_update_launch(self, launch, call)
        self._operands[launch] = *values, kernel

    def write_dot(self, path: str | os.PathLike[str]) -> None:
        """Writes the commands and their order in Graphviz's language."""
        _native.graph_write_dot(self, os.fsencode(path))

    def _all_operands(self) -> list[object]:
        """Each once, with the graph itself, since its replays wait for each other."""
        named = {id(each): each for operands in self._operands.values() for each in operands}
        return [self, *named.values()]
