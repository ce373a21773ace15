"""Which commands have used an array, so that whoever reads it next waits for them and learns of
their failure.

An array and its views share one Usage, which holds the last Use of each queue. Most launches make
no event, to be quick. They all share their queue's open Use, which gets a marker for its event when
somebody needs one. A Use refers to the queue's History and not to the Queue, so arrays keep no
queue alive.

A device's default queue needs no wait lists: its commands follow those of other queues on the same
memory, and theirs follow its. `to_follow` finds them.
"""

import bisect
import threading
import weakref
from typing import TYPE_CHECKING

from . import _native
from ._event import Event, Gated

if TYPE_CHECKING:
    from ._streams import Borrower

_FEW = 8


class Use:
    """A command, or a run of launches that have no event."""

    __slots__ = "event", "history", "period"

    def __init__(self, history: "History", event: Event | None = None) -> None:
        self.history, self.period, self.event = history, history.period, event

    @property
    def is_reported(self) -> bool:
        """Whether Queue.finish() has waited for it, and so has raised its failure if it had one."""
        return self.period < self.history.finished_periods

    def end(self) -> Event:
        return self.event or self.history.mark(self)


class History(_native.History):
    """What arrays need to know of a queue. A period lasts from one Queue.finish() to the next."""

    def __init__(self, queue: _native.Queue, is_in_order: bool, gated: Gated) -> None:
        self.is_in_order, self._gated = is_in_order, gated
        self.period = self.finished_periods = 0
        self.is_dropped = False
        self._queue = _native.Handle()
        self._open_use = Use(self)
        _native.queue_set_history(queue, self, self._queue)

    def mark(self, use: Use | None = None) -> Event:
        """Enqueues a marker as the event of `use`, which by default is the open one."""
        use = use or self._open_use
        # A launch joins the open use after it is enqueued, so the marker must follow this swap.
        if use is self._open_use:
            self._has_launches = False
            self._open_use = Use(self)
        use.event = _native.enqueue_marker(self._queue, (), False)
        if self._gated:
            use.event._follows_user = True
        return use.event

    def close_launches(self) -> None:
        """Keeps a wait for the launches so far from covering the commands that come next."""
        if self._has_launches:
            self.mark()

    def drop(self) -> None:
        """Lets the library's queue go, as the Queue is dropped."""
        self.is_dropped = True
        self.close_launches()
        self._queue = _native.Handle()


class Usage(_native.Usage):
    """The commands and other libraries that are using some memory."""

    def __init__(self, *, is_visible: bool = True) -> None:
        self._prune_at, self._is_visible = _FEW, is_visible
        self.extent: range | None = None
        """The addresses of an allocation that an Array owns."""
        self.is_unmapped = False
        self.borrowers: tuple[Borrower, ...] = ()
        """The libraries that have it on a GPU now."""
        self._returns: tuple[Event, ...] = ()
        """The ends of the work of those that have given it back."""

    def add(self, use: Use) -> None:
        """On an out-of-order queue a command does not stand for the earlier ones."""
        self._uses[use.history if use.history.is_in_order else use] = use
        if use.history._is_default:
            self._last_default = use.history
        if len(self._uses) >= self._prune_at:
            self._prune()

    def _prune(self) -> None:
        """Forgets what has ended, except for failures. Of those of dropped queues, it keeps one."""
        has_failure = False
        for key, use in self._uses.copy().items():
            if use.is_reported or (use.event and use.event._is_complete()):
                self._forget(key, use)
            elif use.history.is_dropped and use.event and use.event.done():
                if has_failure:
                    self._forget(key, use)
                has_failure = True
        self._prune_at = 2 * len(self._uses) + _FEW

    def _forget(self, key: object, use: Use) -> None:
        if self._uses.get(key) is use:
            self._uses.pop(key, None)

    def running(self, besides: History | None = None) -> list[Event]:
        """The ends of the commands that are still using the memory."""
        uses = [use for use in self._uses.copy().values() if use.history is not besides]
        ends = [use.end() for use in uses if not use.is_reported]
        return [event for event in ends if not event.done()]

    def to_follow(self, history: History) -> list[Event]:
        """What a command of that queue must wait for because it or another queue is a default one.
        A failure among those is raised, where waiting for it would stop this queue too."""
        if not self._is_visible:
            return []
        keys = list(self._uses) if history._is_default else [self._last_default]
        ends = []
        for key in keys:
            use = self._uses.get(key)
            if use is None or use.history is history:
                continue
            if use.is_reported or use.end().done():
                self._settle(key, use)
            else:
                ends.append(use.end())
        return ends

    def raise_failure(self, besides: History | None = None) -> None:
        """Raises a command's failure until its queue's finish() has, or once if that is dropped."""
        for key, use in self._uses.copy().items():
            if use.history is not besides:
                self._settle(key, use)

    def _settle(self, key: object, use: Use) -> None:
        if use.is_reported:
            self._forget(key, use)
        elif use.event and use.event.done():
            if use.history.is_dropped or use.event._is_complete():
                self._forget(key, use)
            use.event.wait()

    def check_mapped(self) -> None:
        if self.is_unmapped:
            raise BufferError("the array is of a mapping whose `with` block has ended")

    def lend(self, borrower: "Borrower") -> None:
        with _lock:
            self.borrowers += (borrower,)
            self._is_shared = True

    def take_back(self, borrower: "Borrower", ends: list[Event]) -> None:
        with _lock:
            self._returns += tuple(ends)
            self.borrowers = tuple(other for other in self.borrowers if other is not borrower)
        self.returns()

    def returns(self) -> tuple[Event, ...]:
        """The ends of former borrowers' work that is still running."""
        if self._is_shared:
            with _lock:
                ended = {event for event in self._returns if event.done()}
                self._returns = tuple(event for event in self._returns if event not in ended)
                self._is_shared = bool(self.borrowers or self._returns)
        return self._returns


# The allocations that other libraries have seen, by address. A NumPy view or a tensor that comes
# back as an argument is then known for the same memory. The collector may run a finalizer that
# takes the lock on the thread that holds it.
_lock = threading.RLock()
_exported: list[tuple[range, weakref.ref[Usage]]] = []
_sweep_at = _FEW


def _place_of(address: int) -> int:
    """How many of the allocations start before `address`."""
    return bisect.bisect_left(_exported, address, key=lambda entry: entry[0].start)


def note_export(usage: Usage) -> None:
    global _sweep_at
    extent = usage.extent
    if not extent or find_export(extent.start) is usage:
        return
    with _lock:
        # Any that start inside this one have been freed.
        _exported[_place_of(extent.start) : _place_of(extent.stop)] = [(extent, weakref.ref(usage))]
        if len(_exported) >= _sweep_at:
            _exported[:] = [entry for entry in _exported if entry[1]() is not None]
            _sweep_at = 2 * len(_exported) + _FEW


def find_export(address: int) -> Usage | None:
    with _lock:
        place = _place_of(address + 1)
        return _exported[place - 1][1]() if place and address in _exported[place - 1][0] else None
