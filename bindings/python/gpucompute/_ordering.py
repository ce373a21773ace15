"""Enqueues a command in order with the other libraries that share its arrays.

The command waits for a marker on each of their streams, and each stream then waits for the command.
A stream can only wait for what the driver has, though. If the library holds the command, the host
waits in the stream's place. If a user event holds it, nothing can wait without risking a deadlock,
so it is given a copy of an array that it only reads, and is otherwise refused.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _array, _streams
from ._errors import InvalidArgumentError
from ._event import After, Event, Gated, keep_until
from ._kernel import Kernel
from ._usage import Use

if TYPE_CHECKING:
    from ._array import Array
    from ._queue import Queue

Enqueue: TypeAlias = Callable[[list[Event], Sequence[Any]], Event]
"""Makes the library's call, given the wait list and the operands."""


def run(
    queue: Queue,
    enqueue: Enqueue,
    after: After,
    operands: Sequence[Any],
    only_read: Container[int] = (),
) -> Event:
    """`operands` are all that the command names, and `only_read` has the indexes of its inputs."""
    awaited = list(after) if isinstance(after, Iterable) else [after]
    if queue._graph is not None:
        event = enqueue(awaited, operands)
        queue._graph._operands[event] = operands
        return event

    # An image over an array or a buffer is one more way to use that.
    beneath = [each._memory for each in operands if getattr(each, "_memory", None) is not None]
    memories = _memories_in([*operands, *beneath])
    for memory in memories:
        awaited += memory._usage.to_follow(queue._history)

    # Buffers and graphs order their own commands, so they pass a user event's hold on.
    holders: list[Gated] = [queue._gated]
    holders += [operand._gated for operand in (*operands, *beneath) if hasattr(operand, "_gated")]
    is_gated = any(holders) or Gated.includes_any(awaited)
    given = operands
    if is_gated:
        operands = [
            _unshare(operand, index in only_read, awaited) for index, operand in enumerate(operands)
        ]
        for memory in beneath:
            _unshare(memory, False, awaited)
        memories = _memories_in([*operands, *beneath])
    if awaited or is_gated:
        queue._history.close_launches()

    shared: _streams.Streams = set()
    for memory in memories:
        memory._usage.check_mapped()
        awaited += memory._usage.returns()
        shared |= _other_streams(memory)
    streams = _streams.open_all(shared - {(queue.device, queue._stream)}) if shared else []
    awaited += [stream.mark() for stream in streams]
    try:
        event = enqueue(awaited, operands)
        _note_use(memories, Use(queue._history, event))
    except KeyboardInterrupt:
        # It is raised once the library's call returns, so the command may be running.
        _note_use(memories, Use(queue._history, queue._history.mark()))
        raise
    if is_gated:
        for holder in [queue._all_gated, *holders[1:]]:
            holder.add(event)
        if copied := [old for old, new in zip(given, operands, strict=True) if old is not new]:
            keep_until(event, copied)
    if shared:
        _make_streams_follow(event, streams)
    return event


def _memories_in(operands: list[object]) -> list[Array | Kernel]:
    kinds = _array.Array, Kernel
    return [operand for operand in operands if isinstance(operand, kinds)]


def _note_use(memories: list[Array | Kernel], use: Use) -> None:
    for memory in memories:
        memory._usage.add(use)
    if foreign := [
        array for array in memories if isinstance(array, _array.Array) and array._is_foreign
    ]:
        keep_until(use.end(), foreign)


def _other_streams(memory: Array | Kernel) -> _streams.Streams:
    """A kernel stands for the variables of its module."""
    if isinstance(memory, _array.Array):
        return memory._other_streams()
    return {stream for borrower in memory._usage.borrowers for stream in borrower.streams()}


def _unshare(operand: object, is_only_read: bool, awaited: list[Event]) -> object:
    if not isinstance(operand, _array.Array | Kernel) or not _other_streams(operand):
        return operand
    if (
        not is_only_read
        or isinstance(operand, Kernel)
        or operand._source is None
        or operand._is_origin
    ):
        raise InvalidArgumentError(
            "the command waits for a UserEvent, and the stream of another library that shares its"
            " memory cannot: complete the event first, or use an Array that is not shared"
        )
    copy, copied = operand._copy("device")
    awaited.append(copied)
    return copy


def _make_streams_follow(event: Event, streams: list[_streams.Stream]) -> None:
    if event._is_held() or event.done():
        event.wait()
        return
    for stream in streams:
        stream.follow([event])
