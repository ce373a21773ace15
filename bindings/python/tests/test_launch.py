"""Modules, kernels, and how Python values become arguments."""

import ctypes
import sys

import gpucompute as gpc
import numpy as np
import pytest

RECORD = np.dtype([("tag", "i1"), ("weight", "f8")], align=True)
PLAIN = {"c": -128, "u": 65535, "i": -7, "l": 2**40, "f": 2, "d": 0.1}


@pytest.fixture
def echo(queue, module, download):
    def echo(**changes):
        out = gpc.Array(queue.device, 9, float)
        values = PLAIN | {"v": (1, 2, 3.5), "r": np.array((4, 0.5), RECORD), "optional": None}
        queue.launch(module["echo"], 1, out, *(values | changes).values())
        return download(out)

    return echo


def test_numbers_take_the_parameters_types(echo):
    assert echo() == [-128, 65535, -7, 2**40, 2, 0.1, 3.5, 4.5, -1]


def test_numpy_scalars_and_ctypes_structs_are_converted(echo, upload):
    class Record(ctypes.Structure):
        _fields_ = (("tag", ctypes.c_byte), ("weight", ctypes.c_double))

    out = echo(
        c=True,
        i=np.int64(9),
        l=2**63,
        f=np.float64(1.5),
        d=np.float32(0.25),
        v=np.array([0, 0, 8.0]),
        r=Record(1, 2),
        optional=upload([6], "int32"),
    )
    assert out == [1, 65535, 9, 2**63, 1.5, 0.25, 8, 3, 6]


@pytest.mark.parametrize(
    ("change", "error", "text"),
    [
        ({"c": 128}, OverflowError, r"argument 1 \(char c\) of echo: 128 does not fit"),
        ({"u": -1}, OverflowError, "ushort u"),
        ({"l": 2**64}, OverflowError, "ulong l"),
        ({"f": 1e39}, OverflowError, "float f"),
        ({"i": 1.0}, TypeError, "int i"),
        ({"d": "1"}, TypeError, "double d"),
        ({"v": (1, 2)}, TypeError, "float3 v"),
        ({"r": b"short"}, gpc.InvalidArgumentError, "5 bytes, but the kernel takes 16"),
        ({"optional": 4096}, TypeError, "expected an array, and got int"),
        ({"optional": np.int32(1)}, TypeError, "expected an array, and got int32"),
        ({"optional": gpc.Local(4)}, gpc.InvalidArgumentError, "local memory"),
        ({"extra": 1}, TypeError, "echo takes 10 arguments, not 11"),
    ],
)
def test_a_wrong_argument_is_named(echo, change, error, text):
    with pytest.raises(error, match=text):
        echo(**change)


def test_numbers_are_checked_when_all_else_is_plain(queue, module, upload):
    y = upload([1])
    for value, error in [(2**31, OverflowError), (-(2**31) - 1, OverflowError), (0.5, TypeError)]:
        with pytest.raises(error, match="int rounds"):
            queue.launch(module["slowly_add_one"], 1, y, value)
    with pytest.raises(OverflowError, match="float a"):
        queue.launch(module["saxpy"], 1, y, y, 1e39)
    with pytest.raises(gpc.InvalidArgumentError, match="takes 3 arguments"):
        queue.launch(module["saxpy"], 1, y, y)


def test_an_array_of_another_type_is_refused_until_it_is_viewed(queue, module, upload, download):
    y, x = upload([1, 1]), upload([0x40000000] * 2, "int32")
    with pytest.raises(TypeError, match="the array is int32, not float32"):
        queue.launch(module["saxpy"], 2, y, x, 3)
    queue.launch(module["saxpy"], 2, y, x.view("float32"), 3)
    assert download(y) == [7, 7]


def test_ranges_have_groups_offsets_and_local_memory(queue, module, download):
    out = gpc.Array(queue.device, (2, 4), np.int32)
    size = (np.int64(4), 2)
    queue.launch(module["mirror"], size, out, gpc.Local(8), group=[2, 1], offset=(10, 0))
    assert download(out) == [[11, 10, 13, 12], [111, 110, 113, 112]]


@pytest.mark.parametrize(
    ("size", "keywords", "error"),
    [
        ((), {}, ValueError),
        ((1, 1, 1, 1), {}, ValueError),
        (-1, {}, OverflowError),
        (4.0, {}, TypeError),
        (4, {"group": (2, 2)}, ValueError),
        (4, {"group": 3}, gpc.InvalidArgumentError),
        (4, {"group": 2**32 + 2}, gpc.InvalidArgumentError),
        (4, {"after": [None]}, TypeError),
    ],
)
def test_a_wrong_range_is_refused(queue, module, upload, size, keywords, error):
    y = upload([0] * 4)
    with pytest.raises(error):
        queue.launch(module["saxpy"], size, y, y, 1, **keywords)


def test_a_kernel_may_have_many_arguments(queue, upload, download):
    names = [f"a{i}" for i in range(40)]
    declared = ", ".join(f"int {name}" for name in names)
    source = f"kernel void add(global int *out, {declared}) {{ *out = {' + '.join(names)}; }}"
    out = upload([0], "int32")
    queue.launch(gpc.Module(queue.device, source)["add"], 1, out, *range(40))
    assert download(out) == [780]


def test_launches_leak_no_references(queue, module, upload):
    y, first = upload([0]), queue.marker()

    def counts():
        queue.launch(module["saxpy"], (1,), y, y, 1.5, after=[first])
        queue.launch(module["saxpy"], 1, y, y, np.float32(1), after=first, event=True).wait()
        queue.launch(module["saxpy"], 1, y, y, 1, group=1)
        return [sys.getrefcount(value) for value in (y, first, queue, module["saxpy"], gpc.Event)]

    assert counts() == counts()


def test_modules_and_kernels_describe_themselves(module):
    assert module.kernel_names == ("echo", "mirror", "saxpy", "slowly_add_one")
    assert "saxpy" in module
    kernel = module["saxpy"]
    assert [(p.name, p.kind, p.readonly) for p in kernel.parameters] == [
        ("y", "pointer", False),
        ("x", "pointer", True),
        ("a", "float", False),
    ]
    assert 1 <= kernel.occupancy().group_size <= kernel.info.max_group_size
    with pytest.raises(LookupError, match='no kernel "daxpy"') as caught:
        module["daxpy"]
    assert caught.value.status == "GPC_ERROR_NOT_FOUND"


def test_code_comes_from_files_bundles_and_links(queue, module, upload, download, tmp_path):
    device, path = queue.device, tmp_path / "caf\u00e9 kernels.cl"
    path.write_text(
        '#include "n.h"\nint twice(int);\nkernel void put(global int *out) { *out = twice(N); }'
    )
    parts = [
        gpc.Module(
            device,
            path,
            options=["-D", "M=(1 + 2)"],
            headers={"n.h": "#define N M"},
            relocatable=True,
        ),
        gpc.Module(device, "int twice(int x) { return 2 * x; }", relocatable=True),
    ]
    out = upload([0], "int32")
    queue.launch(gpc.Module(device, gpc.Module.link(*parts).binary())["put"], 1, out)
    assert download(out) == [6]

    bundle = gpc.compile_bundle("kernel void nothing() {}", ["opencl"])
    assert bundle.startswith(b"\x89GPC")


def test_failures_carry_the_librarys_message(device):
    with pytest.raises(gpc.BuildError, match=r"source:1:\d+:.*oops"):
        gpc.Module(device, "kernel void bad() { oops = 1; }")
    with pytest.raises(gpc.InvalidArgumentError, match="level_zero"):
        gpc.Context("cdua")
    with pytest.raises(TypeError, match="'option'"):
        gpc.Module(device, "", option="-w")


def test_a_file_name_is_not_taken_for_source(device):
    with pytest.raises(TypeError, match=r"Path\('kernels/saxpy\.cl'\)"):
        gpc.Module(device, "kernels/saxpy.cl")


def test_an_object_of_the_wrong_class_is_named(device, queue):
    for call, text in [
        (lambda: gpc.Queue(device.context), "a Device, and got Context"),
        (lambda: gpc.Device(0), "a Context, and got int"),
        (lambda: gpc.Buffer(device, 16), "a Context, and got Device"),
        (lambda: queue.marker(after=queue), "an Event, and got Queue"),
        (lambda: queue.fill(gpc.Array(device, 1), 0, after=queue), "an Event, and got Queue"),
    ]:
        with pytest.raises(TypeError, match=f"expected {text}$"):
            call()


def test_using_a_launch_with_no_event_says_how_to_get_one(queue, module, upload):
    y = upload([1])
    launched = queue.launch(module["saxpy"], 1, y, y, 1)
    for call in [
        lambda: queue.marker(after=launched),
        lambda: queue.fill(y, 0, after=launched),
        lambda: queue.launch(module["saxpy"], 1, y, y, 1, after=[launched]),
        lambda: gpc.Graph(queue.device.context).update(launched, 1, y, y, 1),
    ]:
        with pytest.raises(TypeError, match="event=True"):
            call()


def test_cuda_cxx_has_templates_and_variables(queue, upload, download):
    if queue.device.info.backend not in ("cuda", "hip"):
        pytest.skip("the device takes no C++")
    source = """
        __device__ float bias;
        template <typename T> __global__ void scale(T *y, T a, long long n)
        { y[threadIdx.x] = y[threadIdx.x] * a + bias + n; }
    """
    module = gpc.Module(queue.device, source, name_expressions=["scale<float>"])
    y = upload([1, 2])
    queue.fill(module.variable("bias", "float32"), 0.5)
    queue.launch(module["scale<float>"], 2, y, 3, 10)
    assert download(y) == [13.5, 16.5]


@pytest.mark.parametrize("linkage", ["", 'extern "C"'])
def test_cuda_cxx_arguments_take_the_declared_types(queue, upload, download, linkage):
    if queue.device.info.backend not in ("cuda", "hip"):
        pytest.skip("the device takes no C++")
    source = f"""
        typedef double real;
        {linkage} __global__ void put(real *y, real a, size_t n, float3 v)
        {{ *y = a + n + v.z; }}
    """
    put, y = gpc.Module(queue.device, source)["put"], upload([0], "float64")
    queue.launch(put, 1, y, 1, np.int32(2), (0, 0, 4))
    assert download(y) == [7]
    queue.launch(put, 1, y.address, np.float32(2), np.array(2), (0, 0, 4))
    assert download(y) == [8]
    with pytest.raises(TypeError, match="float32, not float64"):
        queue.launch(put, 1, upload([0, 0]), 1, 2, (0, 0, 4))
    with pytest.raises(TypeError, match="expected an integer, and got float"):
        queue.launch(put, 1, y, 1, 2.0, (0, 0, 4))
