"""Contexts and their devices."""

import contextlib
import threading
import weakref
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from ._module import Module
    from ._queue import Queue

current_queues: ContextVar[tuple["Queue", ...]] = ContextVar("current_queues", default=())
"""Those of the `with` blocks that this thread or task is in, innermost first."""

_KEPT_MODULES = 1024

_TYPES = {1: "gpu", 2: "cpu"}

# The GPC_CAN_ bits, lowest first.
_CAPABILITIES = (
    "fp16",
    "fp64",
    "int64_atomics",
    "sub_groups",
    "images",
    "host_memory",
    "device_memory",
    "shared_memory",
    "concurrent_access",
    "system_memory",
    "unified_memory",
    "register_memory",
    "ecc",
    "ipc_memory",
    "ipc_events",
    "cooperative_launch",
    "cluster_launch",
    "native_graphs",
    "spirv",
)


@dataclass(frozen=True)
class DeviceInfo:
    """Sizes are in bytes."""

    type: str
    """"gpu", "cpu" or "other"."""
    capabilities: frozenset[str]
    """The GPC_CAN_ names of the C API in lower case, such as "fp64"."""
    name: str
    vendor: str
    backend: str
    driver_version: str
    architecture: str
    backend_index: int
    compute_units: int
    sub_group_size: int
    max_group_items: int
    memory_size: int
    local_memory_size: int
    max_allocation: int
    registers_per_unit: int = 0
    items_per_unit: int = 0
    """The most that a compute unit runs at once."""
    has_watchdog: bool = False
    """Whether the driver stops a kernel that runs for long."""


@dataclass
class _Shared:
    """What all the Device objects of one device have in common."""

    queue: "Queue | None" = None
    modules: dict[str, "Module"] = field(default_factory=dict)
    """Of the package's own kernels, by their source."""
    queues: weakref.WeakSet["Queue"] = field(default_factory=weakref.WeakSet)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Context(_native.Handle):
    """A set of devices, of any backends, whose commands can wait for each other.

    `backend` selects them as GPUCOMPUTE_BACKEND does, such as "cuda:0" or "level_zero,cpu".
    """

    def __init__(self, backend: str | None = None) -> None:
        _native.context_create(self, backend)
        self._shared: dict[int, _Shared] = {}

    @property
    def devices(self) -> list["Device"]:
        """Best first. There is at least one."""
        return [Device(self, index) for index in range(_native.context_device_count(self))]


class Device(_native.Handle):
    """One of a context's devices. `Device()` is the best one, in a context of its own, and
    `Device("cpu")` or `Device("cuda:1")` is the best that such a selection has."""

    def __init__(self, context: Context | str | None = None, index: int = 0) -> None:
        self.context = Context(context) if isinstance(context, str | None) else context
        _native.context_device(self, self.context, index)
        self._shared = self.context._shared.setdefault(self._address, _Shared())
        kind, bits, fields = _native.device_query(self)
        names = frozenset(name for bit, name in enumerate(_CAPABILITIES) if bits >> bit & 1)
        self.info = DeviceInfo(_TYPES.get(kind, "other"), names, *fields)

    @property
    def queue(self) -> "Queue":
        """The default queue, on which calls of kernels and operations on arrays run. It keeps order
        with other queues by itself, wherever they use the same Array."""
        shared = self._shared
        if shared.queue is None:
            from ._queue import Queue  # which imports this module

            queue = Queue(self)
            queue._history._is_default = True
            with shared.lock:
                shared.queue = shared.queue or queue
        return shared.queue

    def _current_queue(self) -> "Queue":
        for queue in current_queues.get():
            if queue.device._shared is self._shared:
                return queue
        return self._shared.queue or self.queue

    def _module_of(self, source: str) -> "Module":
        modules = self._shared.modules
        module = modules.get(source)
        if module is None:
            from ._module import Module  # which imports this module

            if len(modules) >= _KEPT_MODULES:
                modules.clear()
            module = modules[source] = Module(self, source, language="opencl")
        return module

    def finish(self) -> None:
        """Blocks, without the GIL, until the commands of all its queues have ended. It raises a
        failure that a queue's finish() has not, and serves as finish() for the default queue."""
        with self._shared.lock:
            queues = list(self._shared.queues)
        for queue in queues:
            queue._wait_for_all()
        try:
            _native.device_finish(self)
        finally:
            if self._shared.queue is not None and self._shared.queue._graph is None:
                self._shared.queue.finish()

    @property
    def priority_levels(self) -> int:
        """A queue's priority may be a number from 1, the least urgent, up to this."""
        return _native.device_priority_levels(self)

    @contextlib.contextmanager
    def named_range(self, name: str) -> Iterator[None]:
        """Shows the `with` block under that name in GPUCOMPUTE_TRACE and in NVIDIA's Nsight."""
        _native.profiler_range(self.context, name)
        try:
            yield
        finally:
            _native.profiler_range(self.context, None)

    @contextlib.contextmanager
    def profile(self) -> Iterator[None]:
        """The `with` block is what a vendor's profiler captures, if it was told to wait for one."""
        _native.profiler_capture(self, True)
        try:
            yield
        finally:
            _native.profiler_capture(self, False)

    def free_memory(self) -> int:
        """How many bytes of its memory are free now."""
        return _native.device_free_memory(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and other._address == self._address

    def __hash__(self) -> int:
        return self._address

    def __repr__(self) -> str:
        return f"<Device {self.info.backend}:{self.info.backend_index} {self.info.name}>"
