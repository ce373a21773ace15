"""Kernels, and what they say of themselves."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from . import _dtype, _native

if TYPE_CHECKING:
    from ._module import Module

_KINDS = ("unknown", "integer", "float", "bytes", "pointer", "local", "image", "sampler")


@dataclass(frozen=True)
class Parameter:
    """What is not known is empty or 0."""

    kind: str
    """"integer", "float", "bytes", "pointer", "local", "image", "sampler" or "unknown"."""
    name: str
    type: str
    size: int
    readonly: bool


@dataclass(frozen=True)
class KernelInfo:
    """Memory is in bytes, and groups in items. What the driver does not say is 0."""

    registers: int
    local_memory: int
    max_dynamic_local_memory: int
    private_memory: int
    max_group_size: int
    group_size_multiple: int
    required_group_size: tuple[int, int, int]


class Occupancy(NamedTuple):
    group_size: int
    groups_per_unit: int
    groups: int


class Local(_native.Handle):
    """The argument for a `local` pointer, or last for CUDA's dynamic shared memory."""

    def __init__(self, nbytes: int) -> None:
        _native.local_create(self, nbytes)


class Kernel(_native.Kernel):
    """An entry point of a module, for Queue.launch(). It holds no arguments."""

    parameters: tuple[Parameter, ...] | None
    """None if neither the binary nor the driver describes them."""

    def __init__(self, module: "Module", name: str) -> None:
        _native.kernel_create(self, module, name)
        self.name = name
        count, fields = _native.kernel_query(self)
        self.info = KernelInfo(*fields)
        self.parameters = None if count < 0 else tuple(map(self._add_parameter, range(count)))

    def _add_parameter(self, index: int) -> Parameter:
        kind, fields = _native.kernel_query_param(self, index)
        parameter = Parameter(_KINDS[kind], *fields)
        dtype, _ = _dtype.from_c(parameter.type) or (None, 1)
        sign, element = (dtype.sign, dtype.element) if dtype else (0, 0)
        _native.kernel_add_rule(self, kind, parameter.size, sign, element)
        return parameter

    def occupancy(self, group_size: int = 0, local_bytes: int = 0) -> Occupancy:
        """How well such groups fill the device. A size of 0 asks for the best one."""
        return Occupancy(*_native.kernel_query_occupancy(self, group_size, local_bytes))

    def __repr__(self) -> str:
        return f"<Kernel {self.name}>"
