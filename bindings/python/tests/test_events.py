"""Waiting, with threads, signals and asyncio, and how programs end."""

import asyncio
import gc
import os
import signal
import subprocess
import sys
import threading

import gpucompute as gpc
import pytest


@pytest.fixture
def gate(device):
    return gpc.UserEvent(device.context)


def test_devices_are_described_and_compare_equal(device):
    assert device == device.context.devices[0]
    assert device.info.name in repr(device)
    assert "device_memory" in device.info.capabilities
    assert 0 < device.free_memory() <= device.info.memory_size


def test_a_user_event_holds_commands_on_other_queues(queue, gate, upload, download):
    y = upload([0])
    filled = gpc.Queue(queue.device, out_of_order=True).fill(y, 5, after=gate)
    assert not filled.done()
    with pytest.raises(TimeoutError):
        filled.wait(0.001)
    gate.complete()
    queue.barrier(after=(event for event in [filled]))
    assert download(y) == [5]


def test_a_failure_reaches_wait_and_finish(queue, gate):
    marker = queue.marker(after=gate)
    gate.cancel()
    for wait in (marker.wait, queue.finish):
        with pytest.raises(gpc.CancelledError):
            wait()
    queue.marker().wait()


def test_waiting_releases_the_gil(queue, gate):
    queue.marker(after=gate)
    # With the GIL held, the timer's thread could never complete the event.
    timer = threading.Timer(0.01, gate.complete)
    timer.start()
    queue.finish()
    timer.join()
    assert gate.done()


def test_a_signal_interrupts_a_wait(queue, gate):
    queue.marker(after=gate)
    # Not SIGINT, which a shell's background job ignores.
    signal.signal(signal.SIGUSR1, signal.default_int_handler)
    timer = threading.Timer(0.01, signal.raise_signal, [signal.SIGUSR1])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        queue.finish()
    gate.complete()


def test_events_are_awaited_while_other_tasks_run(queue, module, gate, upload, download):
    y = upload([1, 2])

    async def open_gate():
        await asyncio.sleep(0)
        gate.complete()

    async def main():
        launched = queue.launch(module["saxpy"], 2, y, y, 2, after=gate, event=True)
        await asyncio.gather(launched, open_gate())
        assert await launched is launched

    asyncio.run(main())
    assert download(y) == [3, 6]


def test_an_await_can_be_abandoned_or_fail(gate):
    async def main():
        files = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(gate, 0.001)
        asyncio.get_running_loop().call_soon(gate.cancel)
        with pytest.raises(gpc.CancelledError):
            await gate
        assert len(os.listdir("/proc/self/fd")) <= files + 2  # noqa: PTH208

    asyncio.run(main())


def test_a_profiling_queue_times_commands(queue, module, upload):
    y = upload([0])
    timed = gpc.Queue(queue.device, profiling=True)
    event = timed.launch(module["slowly_add_one"], 1, y, 1000, event=True)
    event.wait()
    assert event.duration > 0
    with pytest.raises(RuntimeError, match="profiling"):
        _ = queue.marker().duration


def test_threads_share_a_kernel(device, module, upload, download):
    arrays = [upload([0]) for _ in range(4)]

    def count(y):
        queue = gpc.Queue(device)
        for _ in range(200):
            queue.launch(module["slowly_add_one"], 1, y, 0)
        queue.finish()

    threads = [threading.Thread(target=count, args=[y]) for y in arrays]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    gc.collect()
    assert [download(y) for y in arrays] == [[200]] * 4


def test_a_program_may_end_with_work_pending():
    program = """
import gpucompute as gpc
device = gpc.Device()
queue, array = gpc.Queue(device), gpc.Array(device, 64 << 20)
queue.copy(array, bytearray(64 << 20))
never = gpc.UserEvent(device.context)
queue.copy(bytearray(64 << 20), array, after=never)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, b"")
