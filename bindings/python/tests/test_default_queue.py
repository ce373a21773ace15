"""The default queue, calls of kernels, and operations on arrays beside other queues and graphs."""

import gc
import json
import subprocess
import sys
import threading
import weakref

import gpucompute as gpc
import numpy as np
import pytest
from comparing import PACKED, PARTICLE, assert_same, sample

ROUNDS = 1_000_000


def test_a_device_is_chosen_by_name_and_has_one_default_queue():
    device = gpc.Device("cpu")
    assert device.info.type == "cpu"
    assert device.queue is device.context.devices[0].queue
    with pytest.raises(gpc.Error, match="nonsense"):
        gpc.Device("nonsense")
    gpc.zeros(device, 4)
    context = weakref.ref(device.context)
    del device
    gc.collect()
    assert context() is None


def test_a_device_waits_for_all_its_queues(device, module, gate):
    y, queue = gpc.ones(device, 2, "f4"), gpc.Queue(device, priority=device.priority_levels)
    events = [gpc.Queue(device).launch(module.slowly_add_one, 2, y, ROUNDS, event=True)]
    events.append(queue.launch(module.slowly_add_one, 2, y, ROUNDS, after=events, event=True))
    device.finish()
    assert all(event.done() for event in events)
    device.queue.marker(after=gate)
    gate.cancel()
    with pytest.raises(gpc.CancelledError, match=r"after device\.finish"):
        y.tolist()
    with pytest.raises(gpc.CancelledError):
        device.finish()
    assert y.tolist() == [3, 3]
    with pytest.raises(ValueError, match="least urgent is 1"):
        gpc.Queue(device, priority=-1)


def test_a_named_range_is_in_the_trace(tmp_path, monkeypatch):
    program = """
import gpucompute as gpc
device = gpc.Device()
with device.profile(), device.named_range('the "first" step'):
    gpc.zeros(device, 4)
"""
    monkeypatch.setenv("GPUCOMPUTE_TRACE", str(tmp_path / "trace.json"))
    subprocess.run([sys.executable, "-c", program], check=True)
    assert json.dumps('the "first" step') in json.dumps(
        json.loads((tmp_path / "trace.json").read_text())
    )


def test_a_module_lists_its_kernels_and_they_are_called(device, module):
    assert sorted(module) == ["echo", "mirror", "saxpy", "slowly_add_one"]
    assert len(module) == 4 and "saxpy" in dir(module) and "saxpy" in repr(module)
    y, x = gpc.ones(device, 4, "f4"), gpc.to_device(device, np.float32([1, 2, 3, 4]))
    assert module.saxpy(4, y, x, 2, group=2) is None
    module["saxpy"](2, y, x, x[1], event=True).wait()
    assert y.tolist() == [5, 9, 7, 9]
    with pytest.raises(AttributeError, match=r"'saxby', only .*saxpy"):
        module.saxby(4, y, x, 2)


@pytest.mark.parametrize("out_of_order", [False, True])
def test_the_default_queue_keeps_order_with_another(device, module, out_of_order):
    queue, y = gpc.Queue(device, out_of_order=out_of_order), gpc.ones(device, 2, "f4")
    for expected in (6, 16):
        module.slowly_add_one(2, y, ROUNDS)
        queue.launch(module.slowly_add_one, 2, y, ROUNDS)
        module.saxpy(2, y, y, 1)
        assert y.tolist() == [expected] * 2


def test_launches_are_quick_once_the_other_queue_has_ended(device, module, queue, monkeypatch):
    y = gpc.ones(device, 2, "f4")
    for before, after in [(device.queue, queue), (queue, device.queue)]:
        before.finish()
        after.launch(module.saxpy, 2, y, y, 1)
        with monkeypatch.context() as patch:
            patch.setattr(after, "_launch", None)
            after.launch(module.saxpy, 2, y, y, 1)
    assert y.tolist() == [16, 16]


def test_other_arrays_of_the_same_kernel_do_not_wait(device, module, queue, gate):
    guard = threading.Timer(30, gate.complete)
    guard.start()
    held, free = gpc.ones(device, 2, "f4"), gpc.ones(device, 2, "f4")
    queue.launch(module.saxpy, 2, held, held, 1, after=gate)
    module.saxpy(2, free, free, 1)
    assert free.tolist() == [2, 2] and not gate.done()
    guard.cancel()
    module.saxpy(2, held, held, 1)
    gate.complete()
    assert held.tolist() == [4, 4]


def test_another_queues_failure_is_raised_and_stops_nothing_else(device, queue, gate):
    y = gpc.ones(device, 2, "f4")
    queue.fill(y, 2, after=gate)
    gate.cancel()
    for use in (y.to_numpy, y.copy, queue.finish):
        with pytest.raises(gpc.CancelledError):
            use()
        assert gpc.ones(device, 1).tolist() == [1]


def test_a_with_block_chooses_the_queue_of_its_own_thread(device, module, queue, gate):
    y, results = gpc.ones(device, 2, "f4"), []
    queue.barrier(after=gate)
    with queue:
        held = module.saxpy(2, y, y, 1, event=True)
        thread = threading.Thread(target=lambda: results.append(gpc.ones(device, 1).tolist()))
        thread.start()
        thread.join(30)
    assert results == [[1]] and not held.done()
    gate.complete()
    assert y.tolist() == [2, 2]
    with gpc.Queue(device, out_of_order=True), pytest.raises(ValueError, match="in order"):
        y.copy()


def test_a_graph_records_operations_and_loops_until_a_word_is_zero(device, module, queue):
    y, word = gpc.ones(device, 3, "f4"), gpc.ones(device, (), "i4")
    with gpc.Graph(device.context).record(queue) as graph:
        module.saxpy(3, y, y, 1)
        gpc.elementwise("total < 100", out=word, total=y.min(keepdims=True).reshape(()))
        with pytest.raises(gpc.InvalidArgumentError, match="cannot record"):
            y.min()
    queue.loop(graph, word, 3)
    assert (y.tolist(), word.item()) == ([8] * 3, 1)
    queue.loop(graph, word, 1000)
    assert (word.item(), y.tolist()) == (0, [128] * 3)
    with pytest.raises(TypeError, match="one 32-bit integer"):
        queue.loop(graph, y, 1)


def test_a_declared_struct_has_the_layout_of_its_dtype(device, monkeypatch):
    gaps = np.dtype(
        {"names": ["b", "a"], "formats": ["f4", "u1"], "offsets": [8, 2], "itemsize": 20}
    )
    names = {"particle": PARTICLE, "packed": PACKED, "gaps": gaps}
    source = "".join(gpc.declare_struct(*each) for each in names.items())
    source += """
    kernel void mix_up(global particle *p, global const packed *q, global const gaps *g)
    {
        size_t i = get_global_id(0);
        p[i].mass = p[i].at[1] + q[i].count + q[i].inner.b + g[i].a + g[i].b;
    }"""
    p, q, g = (sample(np.random.default_rng(17), 5, dtype) for dtype in names.values())
    ours = [gpc.to_device(device, each) for each in (p, q, g)]
    kernel = gpc.Module(device, source).mix_up
    with pytest.raises(TypeError, match="records have 11 bytes"):
        kernel(5, ours[1], *ours[1:])
    monkeypatch.setattr(device.queue, "_launch", None)
    kernel(5, *ours)
    p["mass"] = p["at"][:, 1] + q["count"] + q["inner"]["b"] + g["a"] + g["b"]
    assert_same(ours[0], p)
    with pytest.raises(TypeError, match="overlap"):
        gpc.declare_struct("both", {"names": ["a", "b"], "formats": ["i4"] * 2, "offsets": [0, 0]})


def test_an_image_over_an_array_keeps_order_with_it(device, module, queue):
    if "images" not in device.info.capabilities:
        pytest.skip("the device has no images")
    source = """
        kernel void pick(read_only image2d_t image, read_only image1d_buffer_t row,
                         global float *out)
        { *out = read_imagef(image, (int2)(1, 2)).x + read_imagef(row, 1).x; }
    """
    pick, out = gpc.Module(device, source).pick, gpc.zeros(device, 1, "f4")
    grid = gpc.to_device(device, np.arange(24, dtype="f4").reshape(3, 8))
    image = gpc.Image(device, (3, 4), "r", "float32", memory=grid[:, 2:6])
    buffer = gpc.Buffer(device.context, np.float32([0, 100]))
    row = gpc.Image(device, 2, "r", "float32", memory=buffer)
    out.tolist()
    module.slowly_add_one(24, grid, ROUNDS)
    queue.launch(pick, 1, image, row, out)
    assert out.tolist() == [120]
    queue.fill(image[:1], (-1, 0, 0, 0))
    assert grid[0].tolist() == [1, 2, -1, -1, -1, -1, 7, 8]
    with pytest.raises(BufferError, match="each row"):
        gpc.Image(device, (3, 4), "r", "float32", memory=grid[:, ::2])
    with pytest.raises(ValueError, match="48 bytes, and the array 96"):
        gpc.Image(device, (3, 4), "r", "float32", memory=grid)
