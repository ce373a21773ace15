"""Events, and the objects that are kept alive until they end."""

import atexit
import contextlib
import threading
from collections import deque
from collections.abc import Generator, Iterable
from typing import Any, Self, TypeAlias

from . import _native
from ._device import Context

_FOREVER = 2**64 - 1
_HELD, _SUBMITTED, _COMPLETE, _FAILED = 1, 2, 3, 4

open_user_events: set[int] = set()
"""The addresses of those that have not ended."""


class Event(_native.Handle):
    """The end of a command. `await event` is `wait()` for asyncio."""

    __slots__ = ("_follows_user",)
    _follows_user: bool
    """Is set only on a user event, and on a command that waited for one when it was enqueued."""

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

    def _is_complete(self) -> bool:
        return _native.event_query(self)[0] == _COMPLETE

    async def _until_done(self) -> Self:
        from . import _awaiting  # asyncio is slow to import, and most programs never await

        while _native.event_query(self)[0] in (_HELD, _SUBMITTED):
            await _awaiting.notice_of(self)
        self.wait()
        return self

    def __await__(self) -> Generator[Any, None, Self]:
        return self._until_done().__await__()


class UserEvent(Event):
    """An event that the program ends, to hold commands back. Dropping it cancels it."""

    __slots__ = ()

    def __init__(self, context: Context) -> None:
        _native.event_create(self, context)
        self._follows_user = True
        open_user_events.add(self._address)

    def __del__(self, _open: set[int] = open_user_events) -> None:
        _open.discard(self._address)

    def complete(self) -> None:
        """Lets the commands that wait for it run."""
        _native.event_complete(self, False)
        open_user_events.discard(self._address)

    def cancel(self) -> None:
        """Fails the commands that wait for it, with CancelledError."""
        _native.event_complete(self, True)
        open_user_events.discard(self._address)


After: TypeAlias = Event | Iterable[Event]


class Gated:
    """The commands of a queue, buffer or graph that wait for a user event, directly or through
    other commands. It is true while there are any."""

    def __init__(self) -> None:
        self._events: deque[Event] = deque()

    def add(self, event: Event) -> None:
        event._follows_user = True
        self._forget_released()
        self._events.append(event)

    def __bool__(self) -> bool:
        if self._events:
            self._forget_released()
        return bool(self._events)

    def _forget_released(self) -> None:
        with contextlib.suppress(IndexError):  # another thread may take the last one
            while self._events and not self.includes_any([self._events[0]]):
                self._events.popleft()

    @staticmethod
    def includes_any(events: Iterable[Event]) -> bool:
        return bool(open_user_events) and any(
            hasattr(event, "_follows_user") and event._is_held() for event in events
        )


# Other libraries' arrays, each with the end of a command that uses it. They are let go by polling,
# since a callback would have to take the GIL on the library's threads, even while Python exits.
_kept: list[tuple[Event, object]] = []
_calls_since_sweep = 0
_sweeping = threading.Lock()


def keep_until(event: Event, objects: object) -> None:
    _kept.append((event, objects))
    release_some_ended()


def release_some_ended() -> None:
    """Takes constant time on average, however many are kept."""
    global _calls_since_sweep
    _calls_since_sweep += 1
    if 2 * _calls_since_sweep >= len(_kept):
        release_ended()


def release_ended() -> None:
    global _calls_since_sweep
    if _kept and _sweeping.acquire(blocking=False):
        try:
            count = len(_kept)
            _kept[:count] = [entry for entry in _kept[:count] if not entry[0].done()]
            _calls_since_sweep = 0
        finally:
            _sweeping.release()


@atexit.register
def _outlive_python() -> None:
    """Commands may still be running, so what they use must not be freed as Python shuts down."""
    _native.leak([objects for _, objects in _kept])
