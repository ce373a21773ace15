"""Contexts and their devices."""

from dataclasses import dataclass

from . import _native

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


class Context(_native.Handle):
    """A set of devices, of any backends, whose commands can wait for each other.

    `backend` selects them as GPUCOMPUTE_BACKEND does, such as "cuda:0" or "level_zero,cpu".
    """

    def __init__(self, backend: str | None = None) -> None:
        _native.context_create(self, backend)

    @property
    def devices(self) -> list["Device"]:
        """Best first. There is at least one."""
        return [Device(self, index) for index in range(_native.context_device_count(self))]


class Device(_native.Handle):
    """One of a context's devices. `Device()` is the best one, in a context of its own."""

    def __init__(self, context: Context | None = None, index: int = 0) -> None:
        self.context = Context() if context is None else context
        _native.context_device(self, self.context, index)
        kind, bits, fields = _native.device_query(self)
        names = frozenset(name for bit, name in enumerate(_CAPABILITIES) if bits >> bit & 1)
        self.info = DeviceInfo(_TYPES.get(kind, "other"), names, *fields)

    def free_memory(self) -> int:
        """How many bytes of its memory are free now."""
        return _native.device_free_memory(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and other._address == self._address

    def __hash__(self) -> int:
        return self._address

    def __repr__(self) -> str:
        return f"<Device {self.info.backend}:{self.info.backend_index} {self.info.name}>"
