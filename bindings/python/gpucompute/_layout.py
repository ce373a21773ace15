"""The arithmetic of shapes and strides. Strides are in bytes, as in NumPy."""

import math
import operator
from collections.abc import Iterable, Sequence
from typing import SupportsIndex, TypeAlias

from ._numpy import np

Shape: TypeAlias = SupportsIndex | Iterable[SupportsIndex]
Ints: TypeAlias = tuple[int, ...]


def as_ints(numbers: Shape) -> Ints:
    if type(numbers) is int:
        return (numbers,)
    is_many = isinstance(numbers, Iterable) and getattr(numbers, "ndim", 1) != 0
    return tuple(map(operator.index, numbers if is_many else (numbers,)))  # type: ignore[arg-type]


def parse_shape(shape: Shape) -> Ints:
    sizes = as_ints(shape)
    if sizes and min(sizes) < 0:
        raise ValueError(f"the shape {sizes} has a negative size")
    return sizes


def parse_slice(index: slice, length: int) -> tuple[int, int]:
    """The start and length of a slice with no step."""
    if not isinstance(index, slice) or index.step not in (None, 1):
        raise TypeError(f"only a slice with no step gives a view, and the index is {index!r}")
    start, stop, _ = index.indices(length)
    return start, max(stop - start, 0)


def parse_axis(axis: SupportsIndex, ndim: int) -> int:
    number = operator.index(axis)
    if not -ndim <= number < ndim:
        raise np.exceptions.AxisError(number, ndim)
    return number % ndim


def infer_shape(shape: Ints, size: int) -> Ints:
    """Replaces the one negative size, if there is one, so that there are `size` elements."""
    known = math.prod(length for length in shape if length >= 0)
    unknown = sum(length < 0 for length in shape)
    if unknown > 1:
        raise ValueError(f"the shape {shape} has more than one unknown size")
    if (not known or size % known) if unknown else known != size:
        raise ValueError(f"cannot reshape an array of size {size} into shape {shape}")
    return tuple(size // known if length < 0 else length for length in shape)


def row_strides(shape: Ints, itemsize: int) -> Ints:
    """Those of a contiguous array."""
    strides = []
    for length in reversed(shape):
        strides.append(itemsize)
        itemsize *= length
    return tuple(reversed(strides))


def is_contiguous(shape: Ints, strides: Ints, itemsize: int) -> bool:
    pairs = zip(shape, strides, row_strides(shape, itemsize), strict=True)
    return 0 in shape or all(length == 1 or stride == row for length, stride, row in pairs)


def reach(shape: Ints, strides: Ints, itemsize: int) -> range:
    """The offsets from the lowest byte of an array to its highest."""
    if 0 in shape:
        return range(0)
    ends = [(length - 1) * stride for length, stride in zip(shape, strides, strict=True)]
    return range(
        sum(end for end in ends if end < 0), sum(end for end in ends if end > 0) + itemsize
    )


def broadcast_strides(shape: Ints, strides: Ints, target: Ints) -> Ints:
    """The strides that repeat an array so that it has the shape `target`."""
    added = len(target) - len(shape)
    if added < 0 or any(
        own not in (1, new) for own, new in zip(shape, target[added:], strict=True)
    ):
        raise ValueError(f"could not broadcast an array of shape {shape} into shape {target}")
    kept = (0 if length == 1 else stride for length, stride in zip(shape, strides, strict=True))
    return (0,) * added + tuple(kept)


def merge_axes(shape: Ints, all_strides: Sequence[Ints]) -> list[tuple[int, Ints]]:
    """The fewest axes that walk several arrays of one shape in row order, innermost first. Each is
    a length, and the stride of each array."""
    axes: list[tuple[int, Ints]] = []
    for axis in reversed(range(len(shape))):
        length, strides = shape[axis], tuple(each[axis] for each in all_strides)
        if length == 1:
            continue
        if axes and strides == tuple(axes[-1][0] * inner for inner in axes[-1][1]):
            axes[-1] = axes[-1][0] * length, axes[-1][1]
        else:
            axes.append((length, strides))
    return axes


def reshaped_strides(shape: Ints, strides: Ints, target: Ints) -> Ints | None:
    """None if no strides walk the same elements in the shape `target`. There must be some."""
    runs = iter(merge_axes(shape, [strides]))
    left, stride, result = 1, 0, []
    for length in reversed(target):
        if left == 1 and length > 1:
            left, (stride,) = next(runs)
        if left % length:
            return None
        result.append(stride)
        left, stride = left // length, stride * length
    return tuple(reversed(result))
