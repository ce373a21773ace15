"""Arrays, NumPy, buffers, images and graphs."""

import array
import gc
import weakref

import gpucompute as gpc
import numpy as np
import pytest


class OnlyDlpack:
    def __init__(self, source):
        self.__dlpack__, self.__dlpack_device__ = source.__dlpack__, source.__dlpack_device__


class OldDlpack(OnlyDlpack):
    def __init__(self, source):
        super().__init__(source)
        self.__dlpack__ = lambda stream=None: source.__dlpack__(stream=stream)


@pytest.mark.parametrize("kind", ["host", "shared"])
@pytest.mark.parametrize("dtype", ["bool", "int16", np.uint64, np.dtype("f2"), float, "complex64"])
def test_numpy_views_arrays_with_no_copy(queue, kind, dtype):
    memory = gpc.Array(queue.device, (2, 3), dtype, kind=kind)
    queue.fill(memory, 1)
    for view in (np.asarray(memory), np.from_dlpack(memory, device="cpu")):
        assert (view.ctypes.data, view.dtype) == (memory.address, np.dtype(dtype))
        assert view.tolist() == [[1] * 3] * 2


def test_a_view_waits_for_the_work_and_keeps_the_memory(device, module):
    for queue in (gpc.Queue(device), gpc.Queue(device, out_of_order=True)):
        memory = gpc.Array(device, 4, "float32", kind="host")
        queue.barrier(after=queue.fill(memory, 1))
        queue.launch(module["slowly_add_one"], 2, memory[:2], 1_000_000)
        queue.launch(module["slowly_add_one"], 2, memory[2:], 0)
        views, alive = [np.asarray(memory), np.from_dlpack(OldDlpack(memory))], weakref.ref(memory)
        assert views[0].tolist() == [2] * 4
        del memory
        while views:
            assert alive() is not None
            views.pop()
        assert alive() is None


def test_the_host_is_refused_a_gpus_memory(device):
    if device.info.type == "cpu":
        pytest.skip("the device's memory is the host's")
    with pytest.raises(BufferError, match=r"Queue\.copy"):
        np.asarray(gpc.Array(device, 4))


@pytest.mark.parametrize("wrap", [np.asarray, OnlyDlpack, OldDlpack])
def test_a_host_array_lives_until_its_command_ends(queue, download, wrap):
    gate, target = gpc.UserEvent(queue.device.context), gpc.Array(queue.device, 3, "float32")
    source = np.array([1, 2, 3], "float32")
    alive = weakref.ref(source)
    assert gpc.asarray(wrap(source), queue.device).address == source.ctypes.data
    queue.copy(target, wrap(source), after=gate)
    del source
    gc.collect()
    assert alive() is not None
    gate.complete()
    assert download(target) == [1, 2, 3]
    assert alive() is None


def test_kernels_take_numpy_arrays_that_the_device_can_reach(queue, module):
    y = np.asarray(gpc.Array(queue.device, 2, "float32", kind="host"))
    y[:] = 1
    x = np.array([1, 2], "float32")
    x.flags.writeable = False
    if "system_memory" in queue.device.info.capabilities:
        queue.launch(module["saxpy"], 2, y, x, 2, event=True).wait()
        assert y.tolist() == [3, 5]
    else:
        with pytest.raises(ValueError, match="cannot reach ordinary host memory"):
            queue.launch(module["saxpy"], 2, y, x, 2)
    y[:] = 1
    queue.launch(module["saxpy"], 2, y, y, 2, event=True).wait()
    assert y.tolist() == [3, 3]
    with pytest.raises(ValueError, match="read-only"):
        queue.launch(module["saxpy"], 2, x, y, 2)


@pytest.mark.parametrize(
    ("source", "error", "text"),
    [
        (np.zeros(8, "float32")[::2], BufferError, "contiguous"),
        (OnlyDlpack(np.zeros((2, 2), "float32").T), BufferError, "contiguous"),
        (np.zeros(4, ">f4"), BufferError, "big-endian"),
        (np.zeros(2, object), BufferError, "Python objects"),
        (np.zeros(5, "float32"), ValueError, "20 bytes to 16"),
        (np.zeros(2), TypeError, "convert float64 to float32"),
        ([0.0] * 4, TypeError, "got list"),
    ],
)
def test_a_copy_that_would_misread_is_refused(queue, upload, source, error, text):
    with pytest.raises(error, match=text):
        queue.copy(upload([0] * 4), source)


def test_slices_fills_and_plain_buffers(queue, upload, download):
    grid = upload(np.zeros((3, 2)), "int16")
    queue.fill(grid[1:], -2)
    queue.copy(grid[-1:], array.array("h", [7, 8]))
    queue.fill(grid.view()[:1], b"\x01\x01")
    queue.copy(grid[3:], b"")
    assert download(grid) == [[257, 0], [-2, -2], [7, 8]]
    with pytest.raises(ValueError, match="no int16"):
        queue.fill(grid, 1.5)
    with pytest.raises(ValueError, match="read-only"):
        queue.copy(bytes(12), grid)
    with pytest.raises(TypeError, match="no step"):
        gpc.Buffer(queue.device.context, 4)[::2]
    with pytest.raises(ValueError, match="12 bytes are not int64"):
        grid.view("int64")


@pytest.mark.parametrize("dtype", ["float16", "float32", "complex64"])
def test_a_fill_does_not_overflow_to_infinity(queue, upload, download, dtype):
    y = upload([0], dtype)
    with pytest.raises(ValueError, match=f"no {dtype}"):
        queue.fill(y, 1e39)
    queue.fill(y, float("inf"))
    assert download(y) == [float("inf")]


def test_sizes_are_checked(device):
    assert np.asarray(gpc.Array(device, (0, 3), kind="host")).shape == (0, 3)
    with pytest.raises(ValueError, match="negative"):
        gpc.Array(device, (-1, -1))
    with pytest.raises(gpc.Error, match=str(2**62)):
        gpc.Array(device, 2**62)
    with pytest.raises(TypeError, match="float32"):
        gpc.Array(device, 1, "float33")
    with pytest.raises(ValueError, match="'shared'"):
        gpc.Array(device, 1, kind="managed")


def test_a_numpy_integer_is_a_buffers_size_and_not_its_contents(device):
    assert gpc.Buffer(device.context, np.prod((4, 4)) * 4).nbytes == 64
    assert gpc.Buffer(device.context, np.int64([64])).nbytes == 8


def test_buffers_order_themselves_across_queues(queue, module):
    context, other = queue.device.context, gpc.Queue(queue.device)
    x, y = gpc.Buffer(context, np.arange(4, dtype="float32")), gpc.Buffer(context, 16)
    other.fill(y, np.float32(10))
    queue.launch(module["saxpy"], 4, y, x, 2)
    other.copy(y[:4], y[-4:])
    queue.copy(y[4:8], np.float32([-1]))
    with other.map(y) as mapped:
        values = np.asarray(mapped.view("float32"))
        assert values.tolist() == [16, -1, 14, 16]
        values[3] = 0
    out = np.empty(2, "float32")
    queue.copy(out, y[8:]).wait()
    assert out.tolist() == [14, 0]


def test_the_first_axis_of_a_layered_image_counts_its_layers(queue, download):
    device = queue.device
    if "images" not in device.info.capabilities:
        pytest.skip("the device has no images")
    source = """
        kernel void pick(read_only image2d_array_t image, global float *out)
        { *out = read_imagef(image, (int4)(1, 0, 2, 0)).x; }
    """
    image = gpc.Image(device, (3, 2, 5), "rgba", "float32", layered=True)
    texels = np.arange(120, dtype="float32").reshape(3, 2, 5, 4)
    out = gpc.Array(device, 1, "float32")
    queue.copy(image, texels)
    queue.launch(gpc.Module(device, source)["pick"], 1, image, out)
    assert download(out)[0] == texels[2, 0, 1, 0]
    with pytest.raises(ValueError, match="number of layers"):
        gpc.Image(device, 3, layered=True)


def test_images_are_copied_filled_and_sampled(queue, download):
    device = queue.device
    if "images" not in device.info.capabilities:
        pytest.skip("the device has no images")
    source = """
        kernel void sample(read_only image2d_t image, sampler_t sampler, global float *out)
        { *out = read_imagef(image, sampler, (float2)(1.0f, 0.5f)).x; }
    """
    image, copy = (gpc.Image(device, (2, 3), "rgba", "float32") for _ in range(2))
    texels = np.arange(24, dtype="float32").reshape(2, 3, 4)
    queue.copy(image, texels)
    queue.fill(image[1:, 1:], (-1, -2, -3, -4))
    queue.copy(copy, image)
    out, back = gpc.Array(device, 1, "float32"), np.empty((1, 2, 4), "float32")
    sampler = gpc.Sampler(device, filter="linear")
    queue.launch(gpc.Module(device, source)["sample"], 1, copy, sampler, out)
    queue.copy(back, copy[1:, :2])
    assert download(out) == [2]
    assert back.tolist() == [[[12, 13, 14, 15], [-1, -2, -3, -4]]]
    with pytest.raises(ValueError, match="96 bytes to 32"):
        queue.copy(back, image)


def test_a_graph_keeps_its_arrays_and_can_be_updated(queue, module, upload, tmp_path):
    y, x, out = upload([0, 0]), upload([1, 2]), np.zeros(2, "float32")
    alive = weakref.ref(x)
    with gpc.Graph(queue.device.context).record(queue) as graph:
        launch = queue.launch(module["saxpy"], 2, y, x, 1, event=True)
        queue.copy(out, y)
    del x
    queue.replay(graph)
    queue.replay(graph).wait()
    assert out.tolist() == [2, 4]
    assert alive() is not None

    graph.update(launch, 1, y, y, 10)
    queue.replay(graph).wait()
    assert out.tolist() == [22, 4]
    graph.write_dot(tmp_path / "graph.dot")
    assert "saxpy" in (tmp_path / "graph.dot").read_text()


def test_an_exception_ends_a_recording(queue, upload, download):
    y = upload([1])
    with pytest.raises(gpc.Error, match="recording"), gpc.Graph(queue.device.context).record(queue):
        queue.fill(y, 2)
        queue.finish()
    assert download(y) == [1]
