"""Building and loading code."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from . import _dtype, _formats, _native
from ._array import Array
from ._device import Device
from ._errors import choose
from ._kernel import Kernel
from ._usage import Usage

Code: TypeAlias = str | bytes | os.PathLike[str]


class BuildOptions(TypedDict, total=False):
    options: str | Iterable[str]
    """For the compiler: a list of words, or a string that is split as a shell would."""
    headers: Mapping[str, str]
    """Files for #include, by name."""
    name_expressions: Iterable[str]
    """C++ kernels and variables to instantiate, such as "scale<float>"."""
    constants: Mapping[int, Any]
    """SPIR-V specialisation constants, as NumPy scalars or bytes."""
    language: Literal["detect", "opencl", "c++"]
    cache_preference: Literal["neither", "local_memory", "cache", "equal"]
    relocatable: bool
    """Compile only, for Module.link()."""
    cache: bool
    """Whether to use the disk cache, as is the default."""


def _describe(code: Code, given: BuildOptions) -> tuple[object, ...]:
    if unknown := given.keys() - BuildOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if isinstance(code, str) and re.fullmatch(r"(?!//)[\w./~-]+\.\w+", code):
        raise TypeError(f"a str is the source itself; for a file, pass pathlib.Path({code!r})")
    options, names = given.get("options", ""), given.get("name_expressions", ())
    preferences = "neither", "local_memory", "cache", "equal"
    return (
        None if isinstance(code, os.PathLike) else code,
        os.fsencode(code) if isinstance(code, os.PathLike) else b"",
        options if isinstance(options, str) else shlex.join(options),
        tuple(given.get("headers", {}).items()),
        (names,) if isinstance(names, str) else tuple(names),
        tuple((key, _formats.bytes_of(value)) for key, value in given.get("constants", {}).items()),
        choose("language", given.get("language", "detect"), ("detect", "opencl", "c++")),
        choose("cache_preference", given.get("cache_preference", "neither"), preferences),
        bool(given.get("relocatable")) | (not given.get("cache", True)) << 1,
    )


class Module(_native.Handle):
    """Code for one device. `module.name` or `module["name"]` is a kernel, and `list(module)` has
    their names.

    `code` is source or PTX as a str, a binary or bundle as bytes, or a pathlib.Path of any of them.
    """

    kernel_names: tuple[str, ...]
    log: str
    """The compiler's warnings."""
    from_cache: bool

    def __init__(self, device: Device, code: Code, **options: Unpack[BuildOptions]) -> None:
        _native.module_create(self, device, _describe(code, options))
        self._describe(device)

    def _describe(self, device: Device) -> None:
        self.device = device
        self.kernel_names, self.log, self.from_cache = _native.module_query(self)
        self._kernels: dict[str, Kernel] = {}
        self._usage = Usage(is_visible=False)
        """Of its variables, which any of its kernels may use."""

    @staticmethod
    def link(first: "Module", *others: "Module") -> "Module":
        """Joins relocatable modules into one that can run."""
        linked = Module.__new__(Module)
        _native.module_link(linked, (first, *others))
        linked._describe(first.device)
        return linked

    def __getitem__(self, name: str) -> Kernel:
        if name not in self._kernels:
            self._kernels[name] = Kernel(self, name)
        return self._kernels[name]

    def __getattr__(self, name: str) -> Kernel:
        names = self.__dict__.get("kernel_names", ())
        if name not in names:
            raise AttributeError(f"the module has no kernel {name!r}, only {', '.join(names)}")
        self.__dict__[name] = self[name]
        return self[name]

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *filter(str.isidentifier, self.kernel_names)})

    def __iter__(self) -> Iterator[str]:
        return iter(self.kernel_names)

    def __len__(self) -> int:
        return len(self.kernel_names)

    def __bool__(self) -> bool:
        """One with no kernel, such as a library to link, is true too."""
        return True

    def __repr__(self) -> str:
        return f"<Module of {', '.join(self.kernel_names) or 'no kernel'} on {self.device!r}>"

    def __contains__(self, name: str) -> bool:
        return name in self.kernel_names

    def variable(self, name: str, dtype: object = "uint8") -> Array:
        """A program-scope variable, as a flat array."""
        address, size = _native.module_find_global(self, name)
        self._usage._is_visible = True
        return Array._borrow(
            self, self._usage, address, (self.device, "device"), (size,), _dtype.BYTE
        ).view(dtype)

    def binary(self, *, native: bool = False) -> bytes:
        """A bundle that Module() turns back into an equal module, or the vendor's own format."""
        return _native.module_get_binary(self, native)


def compile_bundle(
    code: Code, targets: str | Iterable[str], **options: Unpack[BuildOptions]
) -> bytes:
    """Compiles source for targets such as "sm_90,gfx90a,spirv", with no device."""
    names = targets if isinstance(targets, str) else ",".join(targets)
    return _native.bundle_create(_describe(code, options), names)
