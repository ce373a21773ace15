"""PyTorch and CuPy on a GPU. Each test of order makes the earlier work slow, on another stream.

On an OpenCL device, an imitation of CuPy takes their place.
"""

import contextlib
import gc
import time

import gpucompute as gpc
import numpy as np
import pytest

ROUNDS = 5_000_000


def test_arrays_pass_both_ways_with_no_copy(framework, device, upload):
    theirs, ours = framework.ones((2, 3)), upload([[1, 2], [3, 4]])
    view = gpc.asarray(theirs, device)
    assert (view.address, view.shape, view.dtype) == (framework.address(theirs), (2, 3), "float32")
    lent = framework.from_dlpack(ours)
    assert (framework.address(lent), lent.tolist()) == (ours.address, [[1, 2], [3, 4]])
    with pytest.raises(BufferError, match="contiguous"):
        device.queue.fill(theirs.T, 0)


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


def test_a_lent_array_is_not_reused_under_their_work(framework, stream, queue, upload, download):
    lent = framework.from_dlpack(upload([1] * 4))
    framework.stall()
    lent *= 2
    del lent
    fresh = [upload([5] * 4) for _ in range(8)]
    framework.ones(1).tolist()
    assert [download(array) for array in fresh] == [[5] * 4] * 8


def test_a_lent_array_is_not_reused_under_a_stream_that_is_no_longer_current(
    framework, queue, upload, download
):
    side = framework.Stream()
    with framework.use(side):
        lent = framework.from_dlpack(upload([1] * 4))
        framework.stall()
        lent *= 2
    del lent
    fresh = [upload([5] * 4) for _ in range(8)]
    side.synchronize()
    assert [download(array) for array in fresh] == [[5] * 4] * 8


@pytest.mark.parametrize("is_dropped", [False, True])
@pytest.mark.parametrize("is_lent_on_side", [False, True])
def test_an_array_sees_what_is_done_through_a_tensor(
    framework, queue, module, upload, download, is_dropped, is_lent_on_side
):
    x, y, side = upload([1] * 4), upload([0] * 4), framework.Stream()
    with framework.use(side) if is_lent_on_side else contextlib.nullcontext():
        lent = framework.from_dlpack(x)
    with contextlib.ExitStack() as stack:
        stack.enter_context(framework.use(side))
        framework.stall()
        lent *= 2
        if is_lent_on_side:
            stack.close()
        if is_dropped:
            del lent
        queue.launch(module["saxpy"], 4, y, x, 1)
    assert download(y) == [2] * 4


def test_a_tensor_sees_what_is_done_to_its_array(framework, stream, queue, module, upload):
    y = upload([1] * 4)
    lent = framework.from_dlpack(y)
    queue.launch(module["slowly_add_one"], 4, y, ROUNDS)
    lent *= 2
    assert lent.tolist() == [4] * 4


def test_the_host_sees_what_is_done_through_a_tensor(framework, stream, queue):
    y = gpc.Array(queue.device, 4, "float32", kind="shared")
    queue.fill(y, 1)
    lent = framework.from_dlpack(y)
    framework.stall()
    lent *= 2
    assert np.asarray(y).tolist() == [2] * 4


def test_launches_are_quick_again_once_an_array_is_given_back(
    framework, queue, module, upload, monkeypatch
):
    y = upload([1] * 4)
    framework.from_dlpack(y).tolist()
    queue.launch(module["saxpy"], 4, y, y, 1)
    queue.finish()
    queue.launch(module["saxpy"], 4, y, y, 1)
    monkeypatch.setattr(queue, "_launch", None)
    queue.launch(module["saxpy"], 4, y, y, 1)
    assert framework.from_dlpack(y).tolist() == [8] * 4


@pytest.mark.parametrize("through", ["after", "queue", "event", "buffer", "barrier", "own stream"])
def test_a_write_that_waits_for_a_user_event_is_refused(framework, device, module, gate, through):
    side = framework.Stream()
    queue = gpc.Queue(
        device, out_of_order=through == "barrier", stream=side if through == "own stream" else None
    )
    x, after = gpc.Buffer(device.context, np.ones(4, "float32")), ()
    if through in ("after", "own stream"):
        after = gate
    elif through == "queue":
        queue.marker(after=gate)
    elif through == "event":
        after = gpc.Queue(device).marker(after=gate)
    elif through == "buffer":
        gpc.Queue(device).fill(x, np.float32(1), after=gate)
    else:
        queue.marker(after=gate)
        queue.barrier()

    with framework.use(side):
        y = framework.ones(4)
        with pytest.raises(gpc.InvalidArgumentError, match="UserEvent"):
            queue.launch(module["saxpy"], 4, y, x, 1, after=after)
        gate.complete()
        queue.launch(module["saxpy"], 4, y, x, 1, after=after)
        assert y.tolist() == [2] * 4


def test_an_unrelated_user_event_refuses_nothing(framework, queue, gate):
    gpc.Queue(queue.device).marker(after=gate)
    y = framework.ones(4)
    queue.copy(y, np.float32([1, 2, 3, 4]))
    assert y.tolist() == [1, 2, 3, 4]


def test_a_read_that_waits_for_a_user_event_has_the_values_of_its_call(
    framework, stream, queue, module, gate, upload, download
):
    x, y = framework.ones(4), upload([0] * 4)
    framework.stall()
    x *= 2
    queue.launch(module["saxpy"], 4, y, x, 1, after=gate)
    x *= 2
    assert x.tolist() == [4] * 4
    gate.complete()
    assert download(y) == [2] * 4


def test_their_work_follows_a_command_that_waits_for_another_backend(framework, stream):
    device, *others = gpc.Context().devices
    cpus = [other for other in others if other.info.type == "cpu"]
    if not cpus:
        pytest.skip("the context has no CPU beside its first device")
    source = "kernel void spin(global volatile int *at, int rounds) { while (rounds--) ++*at; }"
    spin, counter = gpc.Module(cpus[0], source)["spin"], np.zeros(1, "int32")
    y = framework.ones(4)
    spun = gpc.Queue(cpus[0]).launch(spin, 1, counter, 20 * ROUNDS, event=True)
    gpc.Queue(device).fill(y, 7, after=spun)
    assert y.tolist() == [7] * 4


def test_a_failure_is_raised_before_they_can_read_old_values(framework, queue, gate, upload):
    ours, theirs = upload([1]), framework.ones(1)
    queue.fill(ours, 7, after=gate)
    gate.cancel()
    with pytest.raises(gpc.CancelledError):
        framework.from_dlpack(ours)
    with pytest.raises(gpc.CancelledError):
        ours.__dlpack__(stream=-1)
    with pytest.raises(gpc.CancelledError):
        queue.fill(theirs, 7)


def test_a_copy_is_lent_on_the_gpu(framework, queue, upload, download):
    class Copying:
        def __init__(self, array):
            self.__dlpack_device__ = array.__dlpack_device__
            self.__dlpack__ = lambda **given: array.__dlpack__(**given | {"copy": True})

    y = upload([1, 2])
    lent = framework.from_dlpack(Copying(y))
    lent *= 2
    assert (lent.tolist(), download(y)) == ([2, 4], [1, 2])


@pytest.fixture
def torch(device):
    if device.info.backend not in ("cuda", "hip"):
        pytest.skip("the device is no CUDA or HIP GPU")
    return pytest.importorskip("torch")


@contextlib.contextmanager
def capture(torch, graph):
    """Unlike torch.cuda.graph(), this does not wait for the device first."""
    with torch.cuda.stream(torch.cuda.Stream()):
        graph.capture_begin()
        try:
            yield
        finally:
            graph.capture_end()


def test_a_torch_capture_survives_our_waits(torch, queue, module, upload):
    y, out, counter = upload([1]), np.zeros(1, "float32"), torch.zeros(1, device="cuda")
    kernel, graph = module["slowly_add_one"], torch.cuda.CUDAGraph()
    queue.launch(kernel, 1, y, 1)
    counter += 1
    torch.cuda.synchronize()
    queue.launch(kernel, 1, y, 10 * ROUNDS)
    copied = queue.copy(out, y)
    with capture(torch, graph):
        counter += 1
        time.sleep(0.01)  # lets the library's thread poll by itself
        copied.wait()
        queue.finish()
    graph.replay()
    assert (out.tolist(), counter.tolist()) == ([3], [2])


def test_a_torch_capture_survives_the_use_and_drop_of_a_tensor(torch, queue, upload, download):
    y, counter, graph = upload([1]), torch.zeros(1, device="cuda"), torch.cuda.CUDAGraph()
    lent = torch.from_dlpack(y)
    counter += 1
    torch.cuda.synchronize()
    with capture(torch, graph):
        counter += 1
        with pytest.raises(gpc.UnsupportedError, match="capture"):
            queue.fill(counter, 5)
        del lent
    graph.replay()
    assert (download(y), counter.tolist()) == ([1], [2])


def test_a_tensor_sees_what_a_kernel_does_to_a_variable(torch, queue):
    source = """
        __device__ float total;
        __global__ void add(int rounds)
        { for (long long end = clock64() + rounds; clock64() < end;); total += 1; }
    """
    module = gpc.Module(queue.device, source)
    queue.launch(module["add"], 1, 10 * ROUNDS)
    lent = torch.from_dlpack(module.variable("total", "float32"))
    assert lent.tolist() == [1]
    queue.launch(module["add"], 1, 10 * ROUNDS)
    assert lent.tolist() == [2]


def test_torch_tensors_on_the_host_are_copied(queue, upload):
    torch = pytest.importorskip("torch")
    host = torch.zeros(2)
    queue.copy(host, upload([1, 2])).wait()
    assert host.tolist() == [1, 2]
    with pytest.raises(BufferError, match="negated"):
        queue.copy(upload([0]), torch.tensor([1j]).conj().imag)
