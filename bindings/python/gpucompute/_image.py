"""Images and samplers."""

import itertools
import math
import operator
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from . import _dtype, _native
from ._array import Array
from ._buffer import Buffer
from ._device import Device
from ._errors import choose
from ._foreign import asarray, check_reachable
from ._layout import Shape, is_contiguous, parse_shape, parse_slice
from ._moves import check_writable

_CHANNELS = ("rgba", "r", "rg", "bgra")
_TYPES = (
    *("unorm8", "unorm16", "snorm8", "snorm16"),
    *("uint8", "uint16", "uint32", "int8", "int16", "int32"),
    *("float16", "float32"),
)
_ADDRESSING = ("clamp_to_edge", "clamp_to_border", "repeat", "mirrored_repeat", "none")


def _xyz(sizes: Sequence[int], unused: int) -> tuple[int, ...]:
    return (*reversed(sizes), unused, unused)[:3]


class Image(_native.Handle):
    """Texels for a kernel's image1d_t, image2d_t or image3d_t, or for an array of the first two.

    `shape` is in NumPy's order: (width,), (height, width) or (depth, height, width). `channels` is
    "r", "rg", "rgba" or "bgra". `type` is "unorm8", "snorm16", "uint8", "int32", "float16",
    "float32" or their like. With `layered` it is an array, whose first axis counts the layers.

    With `memory`, its texels are those of a Buffer or an array, with no copy. The array may be a
    view whose rows are apart. A kernel takes such an image of one dimension as an image1d_buffer_t.
    """

    def __init__(
        self,
        device: Device,
        shape: Shape,
        channels: str = "rgba",
        type: str = "unorm8",
        *,
        layered: bool = False,
        memory: Any = None,
    ) -> None:
        self.device, self.channels, self.type, self.layered = device, channels, type, layered
        self.shape = parse_shape(shape)
        if not 1 <= len(self.shape) <= 3 or 0 in self.shape:
            raise ValueError(f"the shape {self.shape} must have one to three sizes above 0")
        if layered and len(self.shape) == 1:
            raise ValueError(f"the shape {self.shape} has no size besides the number of layers")
        layers, sizes = (self.shape[0], self.shape[1:]) if layered else (0, self.shape)
        order, number = choose("channels", channels, _CHANNELS), choose("type", type, _TYPES)
        self._memory = memory if isinstance(memory, Buffer | None) else asarray(memory, device)
        place = None if self._memory is None else self._pitched(self._memory)
        _native.image_create(self, device, order, number, (*_xyz(sizes, 0), layers), place)

    def _pitched(self, memory: Array | Buffer) -> tuple[Buffer | int, int, int]:
        """Where the texels are, and the pitches of their rows and slices. 0 means packed."""
        whole, outer = self[:], len(self.shape) - 1
        if isinstance(memory, Buffer):
            return memory, 0, 0
        if memory.nbytes != whole.nbytes:
            raise ValueError(f"the image has {whole.nbytes} bytes, and the array {memory.nbytes}")
        whole._check_array(memory)
        check_writable(memory)
        check_reachable(memory, self.device)
        if memory._is_contiguous:
            return memory.address, 0, 0
        pitches = memory.strides[:outer]
        has_rows = is_contiguous(memory.shape[outer:], memory.strides[outer:], memory.itemsize)
        if memory.shape[:outer] != self.shape[:outer] or not has_rows or min(pitches) <= 0:
            raise BufferError("each row of the array must be contiguous, and after the one before")
        return memory.address, pitches[-1], pitches[0] if outer == 2 else 0

    def __getitem__(self, index: slice | tuple[slice, ...]) -> "ImageRegion":
        """Part of it, to copy or fill."""
        slices = index if isinstance(index, tuple) else (index,)
        if len(slices) > len(self.shape):
            raise IndexError(f"{len(slices)} slices for an image of shape {self.shape}")
        slices += (slice(None),) * (len(self.shape) - len(slices))
        origin, shape = zip(*map(parse_slice, slices, self.shape), strict=True)
        return ImageRegion(self, origin, shape)


@dataclass(frozen=True)
class ImageRegion:
    """A block of an image's texels."""

    image: Image
    origin: tuple[int, ...]
    shape: tuple[int, ...]

    @property
    def _memory(self) -> Array | Buffer | None:
        return self.image._memory

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self._texel_size

    @property
    def _channel(self) -> _dtype.Dtype:
        return _dtype.parse(self.image.type.replace("unorm", "uint").replace("snorm", "int"))

    @property
    def _texel_size(self) -> int:
        return len(self.image.channels) * self._channel.size

    def _check_array(self, array: Array) -> None:
        """Refuses an array of the same size whose numbers or rows a copy would misread."""
        if not array._element & _dtype.elements_for(self._channel, self._texel_size, 0):
            raise TypeError(
                f"a copy does not convert between {array._element_name} and an image of"
                f" {self.image.type}, whose channels are {self._channel.name}"
            )
        # Axes may be merged and a texel may be split, but rows must end where the image's do.
        texels = math.prod(self.shape)
        ends = {1, *itertools.accumulate(self.shape, operator.mul)}
        for count in itertools.accumulate(array.shape[:-1], operator.mul):
            if texels and count not in ends and count % texels:
                wanted = *self.shape, len(self.image.channels)
                raise ValueError(f"the array's shape is {array.shape}, and the image's is {wanted}")

    def _for_native(self) -> tuple[Image, tuple[int, ...], tuple[int, ...]]:
        return self.image, _xyz(self.origin, 0), _xyz(self.shape, 1)

    def _color_words(self, color: Sequence[float]) -> tuple[int, ...]:
        code = {"uin": "4I", "int": "4i"}.get(self.image.type[:3], "4f")
        try:
            return struct.unpack("4I", struct.pack("<" + code, *color))
        except (struct.error, OverflowError) as error:
            raise ValueError(f"{color!r} is no colour of {self.image.type}: {error}") from None


class Sampler(_native.Handle):
    """How a kernel reads an image: its sampler_t.

    `addressing` is "clamp_to_edge", "clamp_to_border", "repeat", "mirrored_repeat" or "none".
    """

    def __init__(
        self,
        device: Device,
        addressing: str = "clamp_to_edge",
        filter: Literal["nearest", "linear"] = "nearest",
        *,
        normalized: bool = False,
    ) -> None:
        mode = choose("addressing", addressing, _ADDRESSING)
        blend = choose("filter", filter, ("nearest", "linear"))
        _native.sampler_create(self, device, mode, blend, normalized)
