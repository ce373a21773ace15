"""Kernels, and what they say of themselves."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _dtype, _native

if TYPE_CHECKING:
    from ._module import Module
    from ._queue import Sizes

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
    resolved_type: str = ""
    """With typedefs seen through, in OpenCL C's names: "uint", "float4 *", "struct" or "void *"."""
    scalar_type: str = ""
    """Of every number in the value or in what it points to, such as "float"."""
    data_size: int = 0
    """Of the value, or of what it points to."""
    alignment: int = 0
    """That the address of an array must have."""

    @functools.cached_property
    def _scalar(self) -> _dtype.Dtype | None:
        scalar = _dtype.from_c(self.scalar_type)
        return scalar[0] if scalar else None

    @functools.cached_property
    def _elements(self) -> int:
        """Those of the arrays that it takes."""
        if self._form == "address" and not self._is_pointer:
            return _dtype.ANY_ELEMENT
        return _dtype.elements_for(self._scalar, self.data_size, self.alignment)

    @functools.cached_property
    def _is_pointer(self) -> bool:
        return self.kind == "pointer" or self.resolved_type.endswith("*")

    @functools.cached_property
    def _form(self) -> str:
        """Its kind, as far as its type tells one that the binary does not. An "address" is a
        pointer or a 64-bit integer, which CUDA's kernels take for each other."""
        if self.kind != "unknown" or not self.resolved_type:
            return self.kind
        return "address" if self._is_pointer or self.resolved_type.endswith("long") else "bytes"

    @property
    def _sign(self) -> int:
        """-1 for a signed integer, 1 for an unsigned one or a pointer, and otherwise 0."""
        return 1 if self._is_pointer else self._scalar.sign if self._scalar else 0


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
    """An entry point of a module, to call or to give to Queue.launch(). It holds no arguments."""

    parameters: tuple[Parameter, ...] | None
    """None if neither the binary nor the driver describes them."""

    def __init__(self, module: "Module", name: str) -> None:
        _native.kernel_create(self, module, name)
        self.name, self._device, self._usage = name, module.device, module._usage
        _native.kernel_set_usage(self, self._usage)
        count, fields = _native.kernel_query(self)
        self.info = KernelInfo(*fields)
        self.parameters = None if count < 0 else tuple(map(self._add_parameter, range(count)))
        self._only_read = {i for i, each in enumerate(self.parameters or ()) if each.readonly}

    def _add_parameter(self, index: int) -> Parameter:
        kind, fields = _native.kernel_query_param(self, index)
        parameter = Parameter(_KINDS[kind], *fields)
        kind = _KINDS.index("integer" if parameter._form == "address" else parameter._form)
        record_size = parameter.data_size if parameter.resolved_type.startswith("struct") else 0
        rule = kind, parameter.size, parameter._sign, parameter._elements, record_size
        _native.kernel_add_rule(self, *rule)
        return parameter

    def __call__(self, size: "Sizes", /, *args: object, **options: Any) -> Any:
        """As Queue.launch(), on the device's default queue or that of a `with queue:` block."""
        return self._device._current_queue().launch(self, size, *args, **options)

    def occupancy(self, group_size: int = 0, local_bytes: int = 0) -> Occupancy:
        """How well such groups fill the device. A size of 0 asks for the best one."""
        return Occupancy(*_native.kernel_query_occupancy(self, group_size, local_bytes))

    def __repr__(self) -> str:
        return f"<Kernel {self.name}>"
