"""PyTorch, CuPy and an imitation of CuPy behind one interface, and the fixtures that give them."""

import contextlib
import gc

import pytest
from imitation import Imitation


class Torch:
    def __init__(self):
        self.api = pytest.importorskip("torch")
        self.from_dlpack, self.Stream = self.api.from_dlpack, self.api.cuda.Stream
        self.use = self.api.cuda.stream
        self.used_memory = self.api.cuda.memory_allocated

    def asarray(self, array):
        return self.api.as_tensor(array, device="cuda")

    def ones(self, size):
        return self.api.ones(size, device="cuda")

    def address(self, tensor):
        return tensor.data_ptr()

    def stall(self):
        self.api.cuda._sleep(50_000_000)


class Cupy:
    def __init__(self):
        self.api = pytest.importorskip("cupy")
        self.from_dlpack, self.asarray = self.api.from_dlpack, self.api.asarray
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


@pytest.fixture(params=[Torch, Cupy, Imitation])
def framework(request, device, module, monkeypatch):
    if request.param is Imitation:
        if device.info.backend != "opencl" or device.info.type != "cpu":
            pytest.skip("the imitation needs the streams of an OpenCL CPU")
        framework = Imitation(device, monkeypatch)
    elif device.info.backend in ("cuda", "hip"):
        framework = request.param()
    else:
        pytest.skip("the device is no CUDA or HIP GPU")
    for name in ("saxpy", "slowly_add_one"):
        module[name]
    # Loading a kernel for the first time waits for the GPU, which would hide a missing order.
    framework.stall()
    warm = framework.ones(4)
    warm *= 2
    warm.tolist()
    yield framework
    gc.collect()


@pytest.fixture(params=["default stream", "side stream"])
def stream(request, framework):
    side = request.param == "side stream"
    with framework.use(framework.Stream()) if side else contextlib.nullcontext():
        yield
