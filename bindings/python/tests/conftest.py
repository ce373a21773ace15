"""The tests run on the first device that GPUCOMPUTE_BACKEND selects."""

import gpucompute as gpc
import numpy as np
import pytest
from frameworks import framework, stream  # noqa: F401

pytest.register_assert_rewrite("comparing")

SOURCE = """
typedef struct { char tag; double weight; } record;

kernel void saxpy(global float *y, global const float *x, float a)
{
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}

kernel void echo(global double *out, char c, ushort u, int i, ulong l, float f, double d,
                 float3 v, record r, global const int *optional)
{
    out[0] = c; out[1] = u; out[2] = i; out[3] = l; out[4] = f; out[5] = d;
    out[6] = v.z; out[7] = r.tag + r.weight; out[8] = optional ? *optional : -1;
}

kernel void mirror(global int *out, local int *tile)
{
    size_t x = get_local_id(0);
    tile[x] = get_global_id(0) + 100 * get_global_id(1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(1) * get_global_size(0) + get_global_id(0) - get_global_offset(0)] =
        tile[get_local_size(0) - 1 - x];
}

kernel void slowly_add_one(global float *y, int rounds)
{
    float growing = 1;
    for (int i = 0; i < rounds; i++)
        growing = growing * 0.999f + 1;
    y[get_global_id(0)] += growing > 0;
}
"""


@pytest.fixture(scope="session")
def device():
    return gpc.Device()


@pytest.fixture(scope="session")
def module(device):
    return gpc.Module(device, SOURCE)


@pytest.fixture(autouse=True)
def finish_default_queue(device):
    """A failure there belongs to the test that caused it, and must not fail later ones."""
    yield
    device.queue.finish()


@pytest.fixture
def queue(device):
    return gpc.Queue(device)


@pytest.fixture
def gate(device):
    return gpc.UserEvent(device.context)


@pytest.fixture
def upload(queue):
    def upload(values, dtype="float32"):
        host = np.asarray(values, dtype)
        array = gpc.Array(queue.device, host.shape, dtype)
        queue.copy(array, host).wait()
        return array

    return upload


@pytest.fixture
def download(queue):
    def download(array):
        host = np.empty(array.shape, array.dtype)
        queue.copy(host, array).wait()
        return host.tolist()

    return download
