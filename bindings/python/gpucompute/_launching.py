"""Builds and launches the package's own kernels, which are behind the operations on arrays."""

from __future__ import annotations

import functools
import math
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from . import _layout
from ._errors import InvalidArgumentError

if TYPE_CHECKING:
    from ._device import Device
    from ._queue import Queue

_USUAL_AXES = 6


@functools.cache
def read(name: str) -> str:
    return (Path(__file__).parent / "kernels" / name).read_text()


def queue_of(device: Device) -> Queue:
    """An operation is several commands, each of which relies on following the last."""
    queue = device._current_queue()
    if not queue._history.is_in_order:
        raise InvalidArgumentError("operations on arrays need a queue that is in order")
    return queue


def waiting_queue_of(device: Device) -> Queue:
    """For an operation that the host has to wait for."""
    queue = queue_of(device)
    if queue._graph is not None:
        raise InvalidArgumentError(
            "this moves values between the host and an array, which a graph cannot record: do it"
            " before or after, or keep a result on the device with out="
        )
    return queue


def launch(device: Device, source: str, name: str, size: int, *args: object) -> None:
    if size:
        queue_of(device).launch(device._module_of(source)[name], size, *args)


@functools.lru_cache
def strided_source(source: str, operands: int, room: int = _USUAL_AXES) -> str:
    return f"#define OPERANDS {operands}\n#define AXES {room}\n{read('strided.cl')}{source}"


def launch_strided(
    device: Device,
    source: str,
    name: str,
    shape: _layout.Ints,
    all_strides: Sequence[_layout.Ints],
    *args: object,
) -> None:
    """Launches a kernel that follows strided.cl, and whose first parameter is the layout."""
    axes = _layout.merge_axes(shape, all_strides)
    room = max(len(axes), _USUAL_AXES)
    numbers = [len(axes), *(each for length, strides in axes for each in (length, *strides))]
    layout = struct.pack(f"{len(numbers)}q", *numbers)
    layout = layout.ljust(8 * (1 + room * (1 + len(all_strides))), b"\0")
    source = strided_source(source, len(all_strides), room)
    launch(device, source, name, math.prod(shape), layout, *args)
