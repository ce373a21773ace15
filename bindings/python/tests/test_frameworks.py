"""PyTorch and CuPy on a GPU. Each test of order makes the earlier work slow, on another stream."""

import contextlib
import gc

import gpucompute as gpc
import pytest

ROUNDS = 20_000_000


class Torch:
    def __init__(self):
        self.api = pytest.importorskip("torch")
        self.from_dlpack, self.Stream = self.api.from_dlpack, self.api.cuda.Stream
        self.use = self.api.cuda.stream
        self.used_memory = self.api.cuda.memory_allocated

    def ones(self, size):
        return self.api.ones(size, device="cuda")

    def address(self, tensor):
        return tensor.data_ptr()

    def stall(self):
        self.api.cuda._sleep(50_000_000)


class Cupy:
    def __init__(self):
        self.api = pytest.importorskip("cupy")
        self.from_dlpack = self.api.from_dlpack
        self.used_memory = self.api.get_default_memory_pool().used_bytes
        self.spin = self.api.RawKernel(
            'extern "C" __global__ void spin()'
            "{ for (long long end = clock64() + 50000000; clock64() < end;); }",
            "spin",
        )

    def Stream(self):
        return self.api.cuda.Stream(non_blocking=True)

    def use(self, stream):
        return stream

    def ones(self, size):
        return self.api.ones(size, "float32")

    def address(self, array):
        return array.data.ptr

    def stall(self):
        self.spin((1,), (1,), ())


@pytest.fixture(params=[Torch, Cupy])
def framework(request, device):
    if device.info.backend not in ("cuda", "hip"):
        pytest.skip("the device is no CUDA or HIP GPU")
    framework = request.param()
    # Loading a kernel for the first time waits for the GPU, which would hide a missing order.
    framework.stall()
    warm = framework.ones(4)
    warm *= 2
    warm.tolist()
    return framework


@pytest.fixture(params=["default stream", "side stream"])
def stream(request, framework):
    side = request.param == "side stream"
    with framework.use(framework.Stream()) if side else contextlib.nullcontext():
        yield


def test_arrays_pass_both_ways_with_no_copy(framework, device, upload):
    theirs, ours = framework.ones((2, 3)), upload([[1, 2], [3, 4]])
    view = gpc.asarray(theirs, device)
    assert (view.address, view.shape, view.dtype) == (framework.address(theirs), (2, 3), "float32")
    lent = framework.from_dlpack(ours)
    assert (framework.address(lent), lent.tolist()) == (ours.address, [[1, 2], [3, 4]])
    with pytest.raises(BufferError, match="contiguous"):
        gpc.asarray(theirs.T, device)


def test_a_launch_follows_and_precedes_their_work(framework, stream, queue, module):
    kernel, y = module["slowly_add_one"], framework.ones(4)
    framework.stall()
    y *= 2
    queue.launch(kernel, 4, y, ROUNDS)
    y *= 2
    assert y.tolist() == [6] * 4


def test_their_work_follows_a_launch_on_a_lent_array(framework, stream, queue, module, upload):
    y = upload([1] * 4)
    queue.launch(module["slowly_add_one"], 4, y, 10 * ROUNDS)
    launched = queue.marker()
    lent = framework.from_dlpack(y)
    assert not launched.done(), "lending an array does not wait on the host"
    lent *= 2
    assert lent.tolist() == [4] * 4


def test_a_queue_shares_their_stream(framework, device, module):
    side = framework.Stream()
    queue = gpc.Queue(device, stream=side)
    with framework.use(side):
        y = framework.ones(4)
        framework.stall()
        y *= 2
        queue.launch(module["slowly_add_one"], 4, y, ROUNDS)
        assert y.tolist() == [3] * 4


def test_their_array_lives_until_the_command_ends(framework, queue, upload, download):
    gate, target = gpc.UserEvent(queue.device.context), upload([0] * 1024)
    gc.collect()
    before = framework.used_memory()
    queue.copy(target, framework.ones(1024), after=gate)
    gc.collect()
    assert framework.used_memory() == before + 4096
    gate.complete()
    assert download(target) == [1] * 1024
    assert framework.used_memory() == before


def test_a_lent_array_is_not_reused_under_their_work(framework, queue, upload, download):
    lent = framework.from_dlpack(upload([1] * 4))
    framework.stall()
    lent *= 2
    del lent
    fresh = [upload([5] * 4) for _ in range(8)]
    framework.ones(1).tolist()
    assert [download(array) for array in fresh] == [[5] * 4] * 8


def test_torch_tensors_on_the_host_are_copied(queue, upload):
    torch = pytest.importorskip("torch")
    host = torch.zeros(2)
    queue.copy(host, upload([1, 2])).wait()
    assert host.tolist() == [1, 2]
