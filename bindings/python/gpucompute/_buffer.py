"""Memory that the library places."""

from numbers import Integral
from typing import Any

from . import _formats, _native
from ._device import Context
from ._event import Gated
from ._layout import parse_slice


class Buffer(_native.Handle):
    """Bytes that move to whichever device uses them. Commands on a buffer need no wait lists.

    `contents` is a size in bytes, or a host array to copy.
    """

    def __init__(self, context: Context, contents: Any) -> None:
        self._gated = Gated()
        if isinstance(contents, Integral):
            self.nbytes = int(contents)
            _native.buffer_create(self, context, self.nbytes, 0)
            return
        with memoryview(contents) as view:
            if not view.c_contiguous:
                raise BufferError(_formats.NOT_CONTIGUOUS)
            _formats.element_of(view)
            self.nbytes = view.nbytes
            _native.buffer_create(self, context, view.nbytes, _native.memory_address(view))

    def __len__(self) -> int:
        return self.nbytes

    def __getitem__(self, part: slice) -> "Buffer":
        """A view of a range of bytes."""
        view = Buffer.__new__(Buffer)
        view._gated = self._gated
        start, view.nbytes = parse_slice(part, self.nbytes)
        _native.buffer_create_sub(view, self, start, view.nbytes)
        return view
