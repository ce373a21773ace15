"""Events, and the objects that are kept alive until they end."""

import atexit
import os
import threading
from collections.abc import Generator, Iterable
from typing import Any, Self, TypeAlias

from . import _native
from ._device import Context

_FOREVER = 2**64 - 1
_HELD, _SUBMITTED, _COMPLETE, _FAILED = 1, 2, 3, 4


class Event(_native.Handle):
    """The end of a command. `await event` is `wait()` for asyncio."""

    __slots__ = ()

    def wait(self, timeout: float | None = None) -> None:
        """Blocks, without the GIL. Raises the command's failure, or TimeoutError after `timeout`
        seconds."""
        limit = _FOREVER if timeout is None else int(min(max(timeout * 1e9, 0), _FOREVER))
        try:
            if not _native.event_wait(self, limit):
                raise TimeoutError(f"the event did not end within {timeout} seconds")
        finally:
            release_ended()

    def done(self) -> bool:
        """Whether it has completed or failed."""
        return _native.event_query(self)[0] in (_COMPLETE, _FAILED)

    @property
    def duration(self) -> float:
        """The seconds that a complete command of a profiling queue ran for."""
        _, started, ended = _native.event_query(self)
        if not ended:
            raise RuntimeError("only a complete command of a Queue(profiling=True) has a duration")
        return (ended - started) / 1e9

    def _is_held(self) -> bool:
        return _native.event_query(self)[0] == _HELD

    async def _until_done(self) -> Self:
        import asyncio  # slow to import, and most programs never await

        if _native.event_query(self)[0] in (_HELD, _SUBMITTED):
            loop, ended = asyncio.get_running_loop(), asyncio.Event()
            file = _native.event_open_fd(self)
            try:
                loop.add_reader(file, ended.set)
                await ended.wait()
            finally:
                loop.remove_reader(file)
                os.close(file)
        self.wait()
        return self

    def __await__(self) -> Generator[Any, None, Self]:
        return self._until_done().__await__()


class UserEvent(Event):
    """An event that the program ends, to hold commands back. Dropping it cancels it."""

    __slots__ = ()

    def __init__(self, context: Context) -> None:
        _native.event_create(self, context)

    def complete(self) -> None:
        """Lets the commands that wait for it run."""
        _native.event_complete(self, False)

    def cancel(self) -> None:
        """Fails the commands that wait for it, with CancelledError."""
        _native.event_complete(self, True)


After: TypeAlias = Event | Iterable[Event]

# Other libraries' arrays, each with the end of a command that uses it. They are let go by polling,
# since a callback would have to take the GIL on the library's threads, even while Python exits.
_kept: list[tuple[Event, object]] = []
_sweep_at = 1
_sweeping = threading.Lock()


def keep_until(event: Event, objects: object) -> None:
    _kept.append((event, objects))
    if len(_kept) >= _sweep_at:
        release_ended()


def release_ended() -> None:
    global _sweep_at
    if _kept and _sweeping.acquire(blocking=False):
        try:
            count = len(_kept)
            _kept[:count] = [entry for entry in _kept[:count] if not entry[0].done()]
            _sweep_at = 2 * len(_kept) + 1
        finally:
            _sweeping.release()


@atexit.register
def _outlive_python() -> None:
    """Commands may still be running, so what they use must not be freed as Python shuts down."""
    _native.leak([objects for _, objects in _kept])
