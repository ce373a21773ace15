"""The CUDA array interface in both directions. Each test of order makes the earlier work slow."""

import gpucompute as gpc
import numpy as np
import pytest
from frameworks import Imitation

ROUNDS = 5_000_000


class OnlyInterface:
    """A float32 array that has nothing but the interface, as Numba's and PyCUDA's have."""

    def __init__(self, framework, array, stream=None, **changes):
        self.array = array
        self.__cuda_array_interface__ = {
            "version": 3,
            "shape": tuple(array.shape),
            "typestr": "<f4",
            "data": (framework.address(array), False),
            "stream": stream and (getattr(stream, "cuda_stream", None) or stream.ptr),
        } | changes


def test_only_a_gpus_memory_has_the_interface(device):
    assert not hasattr(gpc.empty(device, 1, kind="host"), "__cuda_array_interface__")
    is_shareable = device.info.backend in ("cuda", "hip")
    assert hasattr(gpc.empty(device, 1), "__cuda_array_interface__") == is_shareable


def test_their_work_and_ours_take_turns(framework, stream, device, module):
    y = gpc.ones(device, 4, "float32")
    module.slowly_add_one(4, y, ROUNDS)
    lent = framework.asarray(y)
    assert framework.address(lent) == y.address
    framework.stall()
    lent *= 2
    module.slowly_add_one(4, y, ROUNDS)
    lent *= 2
    assert y.tolist() == [10] * 4


def test_the_stream_that_is_named_follows_our_work(framework, device, module, queue):
    y, seen = gpc.ones(device, 4, "float32"), gpc.Array(device, 4, "float32", kind="host")
    queue.launch(module.slowly_add_one, 4, y, 10 * ROUNDS)
    launched, interface = queue.marker(), y.__cuda_array_interface__
    assert not launched.done(), "reading the interface does not wait on the host"
    gpc.Queue(device, stream=interface["stream"]).fill(seen, 0).wait()
    assert launched.done()
    assert (interface["version"], interface["typestr"], interface["strides"]) == (3, "<f4", None)
    assert y[:0].__cuda_array_interface__["data"] == (0, False)


def test_a_lent_array_is_not_reused_under_their_work(framework, stream, device):
    lent = framework.asarray(gpc.ones(device, 4, "float32"))
    framework.stall()
    lent *= 2
    del lent
    fresh = [gpc.full(device, 4, 5, "float32") for _ in range(8)]
    framework.ones(1).tolist()
    assert [array.tolist() for array in fresh] == [[5] * 4] * 8


def test_a_view_is_lent_with_its_strides(framework, device):
    if isinstance(framework, Imitation):
        pytest.skip("the imitation has no strides")
    host = np.arange(12, dtype="float32").reshape(3, 4)
    for lend in (framework.asarray, framework.from_dlpack):
        theirs = lend(gpc.to_device(device, host).T[1::2])
        assert theirs.tolist() == gpc.to_device(device, theirs).tolist() == host.T[1::2].tolist()


def test_a_command_keeps_order_with_the_stream_that_an_array_names(framework, device, module):
    side, y = framework.Stream(), framework.ones(4)
    y.tolist()
    with framework.use(side):
        framework.stall()
        y *= 2
    module.slowly_add_one(4, OnlyInterface(framework, y, side), ROUNDS)
    with framework.use(side):
        y *= 2
        assert y.tolist() == [6] * 4


def test_their_arrays_are_operands(framework, stream, device):
    theirs, ours = framework.ones(4), gpc.zeros(device, 4, "float32")
    framework.stall()
    theirs *= 3
    ours[1:] = gpc.to_device(device, theirs)[1:]
    assert (ours + theirs).tolist() == [3, 6, 6, 6]


@pytest.mark.parametrize(
    ("changes", "error", "text"),
    [
        ({"strides": (4, 8)}, BufferError, "contiguous"),
        ({"data": (256, True)}, ValueError, "read-only"),
        ({"typestr": ">f4"}, TypeError, "big-endian"),
        ({"mask": 1}, BufferError, "mask"),
        ({"stream": 0}, BufferError, "forbids"),
    ],
)
def test_an_array_that_would_be_misread_is_refused(framework, device, changes, error, text):
    described = OnlyInterface(framework, framework.ones((2, 2)))
    assert gpc.to_device(device, described).shape == (2, 2)
    described.__cuda_array_interface__ |= changes
    with pytest.raises(error, match=text):
        device.queue.fill(described, 0)
