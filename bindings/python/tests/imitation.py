"""An imitation of CuPy on an OpenCL CPU, so that the order between streams is tested with no GPU.

Its streams are native queues. It hides from the package which memory its kernels touch, so only
the order on those streams can keep them from racing.
"""

import contextlib
import sys
import types
import weakref

import gpucompute as gpc
import numpy as np
from gpucompute import _dtype, _layout, _native, _streams, _usage

SOURCE = """
kernel void scale(global float *values, float factor) { values[get_global_id(0)] *= factor; }
kernel void stall(global volatile int *at, int rounds) { while (rounds--) ++*at; }
"""
GPU = _streams.CUDA, 0
_modules = {}


class Stream:
    def __init__(self, device):
        self.queue = gpc.Queue(device)
        self.ptr, self.synchronize = self.queue.stream, self.queue.finish

    def is_capturing(self):
        return False


class Tensor:
    device = types.SimpleNamespace(id=0)

    def __init__(self, library, owner, address, shape):
        self.library, self.owner, self.address, self.shape = library, owner, address, shape

    def hidden(self):
        place, dtype = (self.library.device, "device"), _dtype.parse("float32")
        array = gpc.Array._borrow(None, _usage.Usage(), self.address, place, self.shape, dtype)
        return array.view()

    def __imul__(self, factor):
        values = self.hidden()
        self.library.current.queue.launch(self.library.module["scale"], values.size, values, factor)
        return self

    def tolist(self):
        result = np.empty(self.shape, "float32")
        self.library.current.queue.copy(result, self.hidden()).wait()
        return result.tolist()

    @property
    def T(self):
        return np.ones(self.shape).T

    def __dlpack_device__(self):
        return GPU

    def __dlpack__(self, stream, max_version):
        layout = self.shape, _layout.row_strides(self.shape, 1)
        return _native.dlpack_give(self, self.address, GPU, (2, 32), layout, False, False, True)


class Imitation:
    def __init__(self, device, monkeypatch):
        if device not in _modules:
            _modules[device] = gpc.Module(device, SOURCE), Stream(device)
        self.device, (self.module, default) = device, _modules[device]
        self.current, self.own, self.streams = default, weakref.WeakSet(), []
        self.counter = gpc.Array(device, 1, "int32")
        cuda = types.SimpleNamespace(get_current_stream=lambda index=0: self.current)
        monkeypatch.setitem(sys.modules, "cupy", types.SimpleNamespace(ndarray=Tensor, cuda=cuda))
        monkeypatch.setitem(sys.modules, "torch", None)
        monkeypatch.setattr(_streams, "dlpack_device", lambda _: GPU)
        monkeypatch.setattr(_streams, "default_stream", lambda _: default.ptr)

    def Stream(self):
        self.streams.append(Stream(self.device))
        return self.streams[-1]

    @contextlib.contextmanager
    def use(self, stream):
        before, self.current = self.current, stream
        try:
            yield
        finally:
            self.current = before

    def ones(self, shape):
        memory = np.ones(shape, "float32")
        tensor = Tensor(self, memory, memory.ctypes.data, memory.shape)
        self.own.add(tensor)
        return tensor

    def from_dlpack(self, array):
        capsule = array.__dlpack__(stream=self.current.ptr, max_version=(1, 0))
        owner, address, _, shape, *_ = _native.dlpack_take(capsule)
        return Tensor(self, owner, address, shape)

    def asarray(self, array):
        interface = array.__cuda_array_interface__
        gpc.Queue(self.device, stream=interface["stream"]).finish()
        return Tensor(self, array, interface["data"][0], interface["shape"])

    def address(self, tensor):
        return tensor.address

    def used_memory(self):
        return sum(tensor.owner.nbytes for tensor in self.own)

    def stall(self):
        self.current.queue.launch(self.module["stall"], 1, self.counter, 10_000_000)
