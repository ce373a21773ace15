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
        files = count_files()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(gate, 0.001)
        asyncio.get_running_loop().call_soon(gate.cancel)
        with pytest.raises(gpc.CancelledError):
            await gate
        assert count_files() == files

    asyncio.run(main())


def count_files():
    return len(os.listdir("/proc/self/fd"))  # noqa: PTH208


def test_awaits_that_time_out_hold_nothing(queue, gate):
    marker = queue.marker(after=gate)

    async def give_up(times):
        for _ in range(times):
            waiting = asyncio.ensure_future(marker)
            await asyncio.sleep(0)
            waiting.cancel()
            await asyncio.wait([waiting])

    def census():
        gc.collect()
        futures = sum(isinstance(each, asyncio.Future) for each in gc.get_objects())
        return count_files(), futures

    asyncio.run(give_up(1))
    before = census()
    for _ in range(3):
        asyncio.run(give_up(500))
    assert census() == before
    gate.complete()
    marker.wait()


def test_many_events_are_awaited_at_once(queue, gate):
    async def main():
        before = count_files()
        events = [queue.marker(after=gate) for _ in range(600)]
        waiting = asyncio.gather(*events)
        await asyncio.sleep(0)
        assert count_files() == before
        gate.complete()
        assert await waiting == events

    asyncio.run(main())


def test_loops_on_several_threads_await_one_event(queue, gate):
    marker, ready, ended = queue.marker(after=gate), threading.Barrier(4), []

    async def main():
        waiting = asyncio.ensure_future(marker)
        await asyncio.sleep(0)
        ready.wait()
        ended.append(await waiting)

    threads = [threading.Thread(target=asyncio.run, args=[main()]) for _ in range(3)]
    for thread in threads:
        thread.start()
    ready.wait()
    gate.complete()
    for thread in threads:
        thread.join()
    assert ended == [marker] * 3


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


@pytest.mark.parametrize("queue", ["gpc.Queue(device)", "device.queue"])
def test_a_program_ends_after_its_kernels(queue):
    source = r"""
        kernel void late(global volatile int *at, int rounds)
        { while (rounds--) ++*at; printf("ran\n"); }
    """
    program = f"""
import gpucompute as gpc
device = gpc.Device()
queue, array = {queue}, gpc.Array(device, 1, "int32")
queue.fill(array, 0)
rounds = 200_000_000 if device.info.backend in ("host", "opencl") else 500_000
queue.launch(gpc.Module(device, {source!r})["late"], 1, array, rounds)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"ran\n", b"")


def test_a_program_may_end_with_work_pending():
    program = """
import gpucompute as gpc
device = gpc.Device()
queue, array = gpc.Queue(device), gpc.Array(device, 64 << 20)
queue.copy(array, bytearray(64 << 20))
never = gpc.UserEvent(device.context)
held = queue.copy(bytearray(64 << 20), array, after=never)
import asyncio, contextlib
with contextlib.suppress(TimeoutError):
    asyncio.run(asyncio.wait_for(held, 0.001))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, b"")
