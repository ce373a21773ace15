"""Images and samplers."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from . import _native
from ._array import Shape, parse_shape, parse_slice
from ._device import Device
from ._errors import choose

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
    """Texels for a kernel's image1d_t, image2d_t or image3d_t.

    `shape` is in NumPy's order: (width,), (height, width) or (depth, height, width). `channels` is
    "r", "rg", "rgba" or "bgra". `type` is "unorm8", "snorm16", "uint8", "int32", "float16",
    "float32" or their like.
    """

    def __init__(
        self, device: Device, shape: Shape, channels: str = "rgba", type: str = "unorm8"
    ) -> None:
        self.device, self.channels, self.type = device, channels, type
        self.shape = parse_shape(shape)
        if not 1 <= len(self.shape) <= 3 or 0 in self.shape:
            raise ValueError(f"the shape {self.shape} must have one to three sizes above 0")
        order, number = choose("channels", channels, _CHANNELS), choose("type", type, _TYPES)
        _native.image_create(self, device, order, number, _xyz(self.shape, 0))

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
    def nbytes(self) -> int:
        bits = int("".join(filter(str.isdigit, self.image.type)))
        return math.prod(self.shape) * len(self.image.channels) * bits // 8

    def _for_native(self) -> tuple[Image, tuple[int, ...], tuple[int, ...]]:
        return self.image, _xyz(self.origin, 0), _xyz(self.shape, 1)

    def _color_words(self, color: Sequence[float]) -> tuple[int, ...]:
        code = {"uin": "4I", "int": "4i"}.get(self.image.type[:3], "4f")
        try:
            return struct.unpack("4I", struct.pack(code, *color))
        except struct.error as error:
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
