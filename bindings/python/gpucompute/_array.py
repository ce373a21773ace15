"""Memory with a shape and an element type."""

import math
import operator
import sys
from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeAlias

from . import (
    _dtype,
    _indexing,
    _layout,
    _lending,
    _moves,
    _native,
    _operators,
    _reductions,
    _sorting,
    _streams,
)
from ._device import Device
from ._errors import choose
from ._event import Event, release_some_ended
from ._formats import NOT_CONTIGUOUS, Record
from ._layout import Ints, Shape
from ._usage import Usage

Kind: TypeAlias = Literal["device", "host", "shared"]


class Array(_native.Array):
    """Memory with a shape and an element type. A new one is contiguous, and its contents undefined.

    Indexing, operators and methods are NumPy's, and run on the device's current queue.

    `kind` is where it lives: on the "device", pinned on the "host", or "shared" between them.
    `numpy.asarray()` views host and shared memory, and the `from_dlpack()` of PyTorch and CuPy
    views a GPU's. Each is ordered after the commands that have used the array, and raises
    their failure.
    """

    device: Device
    kind: Kind
    readonly: bool = False

    _strides: Ints | None = None
    """None if it is contiguous."""
    _owner: object = None
    """What keeps the memory, if this does not."""
    _is_foreign = False
    """Whether nothing but Python keeps the memory from being freed under a command."""
    _source: object = None
    """The other library's array on a device, whose stream commands keep order with."""
    _record: Record | None = None
    """What the element is made of, if it is no number."""
    _is_origin = False
    """Whether it stands for more memory than its own, so that a copy cannot take its place."""
    _borrower: _streams.Borrower | None = None
    """Stands for whoever has read its __cuda_array_interface__."""

    def __init__(
        self, device: Device, shape: Shape, dtype: object = "uint8", *, kind: Kind = "device"
    ) -> None:
        if not isinstance(device, Device):
            raise TypeError(f"expected a Device, and got {type(device).__name__}")
        element, inner = _dtype.parse_with_shape(dtype)
        self._describe(Usage(), (device, kind), _layout.parse_shape(shape) + inner, element)
        number = choose("kind", kind, ("device", "host", "shared"))
        _streams.take_back_loans()
        release_some_ended()
        size = self.nbytes
        _native.array_alloc(self, self._usage, _quick_element(element), device, number, size)
        self._usage.extent = range(self._address, self._address + size)

    def __del__(self, _is_exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        if self._borrower is not None and not _is_exiting():
            _streams.end_loan(self, self._borrower)

    def _describe(
        self, usage: Usage, place: tuple[Device, Kind], shape: Ints, dtype: _dtype.Dtype
    ) -> None:
        self.device, self.kind = place
        self._usage, self._shape, self._dtype = usage, shape, dtype
        if dtype.fields is not None:
            self._record = Record(dtype.size, dtype.family)

    @staticmethod
    def _borrow(
        owner: object,
        usage: Usage,
        address: int,
        place: tuple[Device, Kind],
        shape: Ints,
        dtype: _dtype.Dtype,
        readonly: bool = False,
        strides: Ints | None = None,
    ) -> "Array":
        array = Array.__new__(Array)
        array._describe(usage, place, shape, dtype)
        array._owner, array.readonly, array._is_foreign = owner, readonly, True
        if isinstance(owner, Array):
            array._source, array._is_foreign = owner._source, owner._is_foreign
            # A view of a view skips the middle one, or a loop of slices would make a long chain.
            if isinstance(owner._owner, Array):
                array._owner = owner._owner
        if strides is not None and not _layout.is_contiguous(shape, strides, dtype.size):
            array._strides = strides
        is_plain = array._is_contiguous and not array._is_foreign and address % dtype.alignment == 0
        element = _quick_element(dtype) if is_plain else (0, 0)
        _native.array_view(array, usage, element, place[0], address)
        return array

    def _part(
        self, offset: int, shape: Ints, dtype: _dtype.Dtype, strides: Ints | None = None
    ) -> "Array":
        address, place = self._address + (0 if 0 in shape else offset), (self.device, self.kind)
        return self._borrow(self, self._usage, address, place, shape, dtype, self.readonly, strides)

    def _new(self, shape: Ints, dtype: object) -> "Array":
        """For a result, which lives where this does."""
        return Array(self.device, shape, dtype, kind="device" if self._is_foreign else self.kind)

    def _origin(self) -> "Array":
        """Its first byte, for a kernel that is told the strides."""
        origin = self._part(0, (), _dtype.BYTE)
        origin._is_origin = True
        return origin

    def _broadcast(self, shape: Ints) -> "Array":
        strides = _layout.broadcast_strides(self.shape, self.strides, shape)
        return self._part(0, shape, self._dtype, strides)

    @property
    def dtype(self) -> Any:
        """NumPy's dtype for records. For a number it is a name, such as "float32", that also equals
        np.float32 and has the attributes of a dtype."""
        fields = self._dtype.fields
        return _dtype.DtypeName(self._dtype.name) if fields is None else fields

    @property
    def shape(self) -> Ints:
        return self._shape

    @property
    def strides(self) -> Ints:
        """In bytes."""
        return self._strides or _layout.row_strides(self._shape, self._dtype.size)

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        """In elements."""
        return math.prod(self._shape)

    @property
    def itemsize(self) -> int:
        return self._dtype.size

    @property
    def nbytes(self) -> int:
        return math.prod(self._shape) * self._dtype.size

    @property
    def address(self) -> int:
        """Of its first element."""
        return self._address

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array of no dimensions has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<Array {self.dtype}{list(self.shape)} in {self.kind} memory of {self.device!r}>"

    def __str__(self) -> str:
        return repr(self) if self._dtype.name == "bfloat16" else str(self.to_numpy())

    def __format__(self, spec: str) -> str:
        return format(self.to_numpy(), spec) if spec else str(self)

    def __deepcopy__(self, memo: object) -> "Array":
        return self.copy()

    def view(self, dtype: object = None, shape: Shape | None = None) -> "Array":
        """The same bytes with another element type or shape. Without a shape it is flat, unlike
        NumPy's."""
        self._check_contiguous()
        element = self._dtype if dtype is None else _dtype.parse(dtype)
        sizes = _layout.parse_shape(self.nbytes // element.size if shape is None else shape)
        if math.prod(sizes) * element.size != self.nbytes:
            raise ValueError(f"{self.nbytes} bytes are not {element.name} of shape {sizes}")
        return self._part(0, sizes, element)

    def fill(self, value: Any) -> None:
        """Sets every element."""
        self[...] = value

    def item(self) -> Any:
        """Its only element, as a Python number."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number")
        return self.to_numpy().item()

    def tolist(self) -> Any:
        return self.to_numpy().tolist()

    to_numpy = _moves.to_numpy
    copy = __copy__ = _moves.copy
    astype = _moves.astype

    __getitem__ = _indexing.get_item
    __setitem__ = _indexing.set_item
    reshape = _indexing.reshape
    ravel = _indexing.ravel
    flatten = _indexing.flatten
    transpose = _indexing.transpose
    nonzero = _indexing.nonzero

    @property
    def T(self) -> "Array":
        return self.transpose()

    sum = _reductions.sum_
    prod = _reductions.prod
    mean = _reductions.mean
    min = _reductions.min_
    max = _reductions.max_
    argmin = _reductions.argmin
    argmax = _reductions.argmax
    any = _reductions.any_
    all = _reductions.all_
    cumsum = _reductions.cumsum
    cumprod = _reductions.cumprod
    sort = _sorting.sort
    argsort = _sorting.argsort

    __add__, __radd__, __iadd__ = _operators.binary("add")
    __sub__, __rsub__, __isub__ = _operators.binary("subtract")
    __mul__, __rmul__, __imul__ = _operators.binary("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators.binary("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators.binary("floor_divide")
    __mod__, __rmod__, __imod__ = _operators.binary("remainder")
    __pow__, __rpow__, __ipow__ = _operators.binary("power")
    __and__, __rand__, __iand__ = _operators.binary("bitwise_and")
    __or__, __ror__, __ior__ = _operators.binary("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators.binary("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators.binary("left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators.binary("right_shift")
    __eq__ = _operators.binary("equal")[0]
    __ne__ = _operators.binary("not_equal")[0]
    __lt__ = _operators.binary("less")[0]
    __le__ = _operators.binary("less_equal")[0]
    __gt__ = _operators.binary("greater")[0]
    __ge__ = _operators.binary("greater_equal")[0]
    __neg__ = _operators.unary("negative")
    __pos__ = _operators.unary("positive")
    __abs__ = _operators.unary("absolute")
    __invert__ = _operators.unary("invert")
    __bool__ = _operators.truth
    __index__ = _operators.scalar_as(operator.index)
    __int__ = _operators.scalar_as(int)
    __float__ = _operators.scalar_as(float)
    __complex__ = _operators.scalar_as(complex)
    __hash__ = object.__hash__
    __array_ufunc__ = _operators.apply_ufunc

    def __contains__(self, value: object) -> bool:
        equal = self == value
        return isinstance(equal, Array) and bool(equal.any())

    def __bytes__(self) -> bytes:
        """Otherwise bytes() would take an integer of no dimensions for a length."""
        return bytes(memoryview(self))

    _lend = _lending.describe_buffer
    __array__ = _lending.as_numpy
    __dlpack__ = _lending.dlpack
    __dlpack_device__ = _lending.dlpack_device
    __cuda_array_interface__ = property(_lending.cuda_array_interface)

    @property
    def _is_contiguous(self) -> bool:
        return self._strides is None

    def _check_contiguous(self) -> None:
        if self._strides is not None:
            raise BufferError(NOT_CONTIGUOUS)

    @property
    def _is_aligned(self) -> bool:
        return math.gcd(self._address, *self._strides or ()) % self._dtype.alignment == 0

    @property
    def _reach(self) -> range:
        if self._strides is None:
            return range(self.nbytes)
        return _layout.reach(self.shape, self._strides, self.itemsize)

    def _overlaps(self, other: "Array") -> bool:
        """Arrays that interleave count too."""
        own, others, distance = self._reach, other._reach, other._address - self._address
        return own.start < distance + others.stop and distance + others.start < own.stop

    def _is_same_view(self, other: "Array") -> bool:
        own = self._address, self._shape, self._strides, self.itemsize
        return own == (other._address, other._shape, other._strides, other.itemsize)

    def _other_streams(self) -> _streams.Streams:
        """Those on which other libraries may be working on the memory."""
        streams = {stream for borrower in self._usage.borrowers for stream in borrower.streams()}
        if self._source is not None:
            streams.add((self.device, _streams.current_stream(self._source, self.device)))
        return streams

    def _running_work(self) -> list[Event]:
        """The ends of all that may still be using the memory. Raises a failure among the rest."""
        self._usage.check_mapped()
        events = self._usage.running()
        self._usage.raise_failure()
        streams = _streams.open_all(self._other_streams())
        return [*events, *self._usage.returns(), *(stream.mark() for stream in streams)]

    def _copy(self, kind: Kind) -> tuple["Array", Event]:
        """Starts a copy of what the array holds once the work on it so far has ended."""
        from ._queue import Queue  # which imports this module

        copy = Array(self.device, self.shape, self._dtype, kind=kind)
        with Queue(self.device) as queue:
            queue.barrier(after=self._running_work())
            _moves.move(copy, self)
            return copy, queue.marker()

    @property
    def _element(self) -> int:
        """As Dtype.element. Records of one kind of number count as that, and others as bytes."""
        families = self._record.families if self._record else self._dtype.element
        return families if families.bit_count() == 1 else _dtype.BYTES

    @property
    def _element_name(self) -> str:
        return "such records" if self._record else self._dtype.name

    @property
    def _is_on_host(self) -> bool:
        return self.kind != "device" or self.device.info.type == "cpu"


def _quick_element(dtype: _dtype.Dtype) -> tuple[int, int]:
    """What native/arguments.c compares with a parameter: the element, and the size of a record."""
    return dtype.element, 0 if dtype.fields is None else dtype.size
