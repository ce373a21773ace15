"""Operators beside NumPy's, and element-wise kernels from an expression."""

import operator

import gpucompute as gpc
import numpy as np
import pytest
from comparing import NUMBERS, PACKED, PARTICLE, assert_same, compare, few, sample

BINARY = [
    *("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"),
    *("and_", "or_", "xor", "lshift", "rshift", "eq", "ne", "lt", "le", "gt", "ge"),
]
FOR_COMPLEX = "add", "sub", "mul", "eq", "ne"
MIXED = [("i8", "u8"), ("u8", "i1"), ("u1", "i1"), ("i4", "f4"), ("f2", "i1"), ("?", "f4")]
CASES = few(
    [("floordiv", "i4", "i4"), ("mod", "f4", "f4"), ("lt", "i8", "u8"), ("mul", "f2", "i1")],
    [
        (name, *pair)
        for name in BINARY
        for pair in [*zip(NUMBERS, NUMBERS, strict=True), *MIXED, ("c8", "f8")]
        if name in FOR_COMPLEX or pair[0][0] != "c"
    ],
)


@pytest.mark.parametrize(("name", "left", "right"), CASES)
def test_a_binary_operator_is_numpys(device, name, left, right):
    random = np.random.default_rng(5)
    a, b = sample(random, 3000, left), sample(random, 3000, right)
    compare(device, getattr(operator, name), a, b, tolerance=16 * (name == "pow"))
    if name == "pow":
        compare(device, operator.pow, a, abs(b) % 7, tolerance=16)


@pytest.mark.parametrize("dtype", few(["i4"], NUMBERS))
@pytest.mark.parametrize("name", few(["abs"], ["abs", "neg", "pos", "invert"]))
def test_a_unary_operator_is_numpys(device, name, dtype):
    host = sample(np.random.default_rng(6), 500, dtype)
    compare(device, getattr(operator, name), host, tolerance=4 * (dtype[0] == "c"))


STATEMENTS = [
    "r = np.float32(2) + f; r = 2 + r",
    "f[1:] += f[:-1]",
    "f += f[::-1]",
    "r = f + f[:, :1]",
    "r = f + f[:2]",
    "u += 1.5",
    "r = u + 300",
    "r = (u == None, u != 'text')",
    "r = f + None",
    "f[0] += f",
    "r = np.ones((3, 4), 'f4') + f; np.add(r, f, out=f)",
]
MORE_STATEMENTS = [
    "r = (u > -1, u == 300, 2**63 > u)",
    "r = (u + 250, u * 1.5, u / 0, 7 // u, -3.5 % f, 2**u, f**0.5, f**2, u + True, f * 1j)",
    "r = (f + np.float64(1), u + np.int8(1), f + np.array(2.0), u + [1, 2, 3, 4], f + 1e50)",
    "r = u.astype(int) ** -1",
    "np.divide(u.astype('f2'), 7, out=f); r = np.arange(4) > u",
    "f += u.astype(float); u //= 2; u[:, ::2] <<= 1; f[f > 0] *= 2",
    "r = (3 in u, 99 in u, f[:0] + 1)",
]


@pytest.mark.parametrize("statement", few(STATEMENTS, STATEMENTS + MORE_STATEMENTS))
def test_scalars_broadcasting_and_overlap_are_numpys(device, statement):
    def run(f, u):
        names = {"f": f, "u": u, "np": np, "r": None}
        exec(statement, names)
        return names["r"]

    f, u = np.arange(-4, 8, dtype="f4").reshape(3, 4), np.arange(12, dtype="u1").reshape(3, 4)
    if "None," in statement:
        assert run(gpc.to_device(device, f), gpc.to_device(device, u)) == (False, True)
    else:
        compare(device, run, f, u)


FUNCTIONS = "sqrt", "exp", "log", "sin", "cos", "tan", "tanh", "isnan", "minimum", "maximum"


@pytest.mark.parametrize("dtype", few(["f4"], ["?", "i1", "i4", "f2", "f4", "f8"]))
@pytest.mark.parametrize("name", few(["maximum"], FUNCTIONS))
def test_a_function_of_numpys_runs_on_the_device(device, name, dtype):
    random, function = np.random.default_rng(18), getattr(np, name)
    hosts = [sample(random, 500, dtype) for _ in range(function.nin)]
    compare(device, function, *hosts, tolerance=8)


def test_numpy_works_on_the_host_where_the_device_would_not_do(device):
    array, total = gpc.to_device(device, [1.5, -2.5], kind="host"), np.ones(2)
    alias = total
    total += array
    assert total is alias and total.tolist() == [2.5, -1.5]
    assert np.sign(array).tolist() == [1, -1] and np.add.reduce(array) == -1
    np.floor(array, out=array)
    assert array.tolist() == [1, -3]


def test_an_expression_sees_elements_numbers_pointers_and_the_position(device):
    x, table = np.arange(6, dtype="i4").reshape(2, 3), np.linspace(0, 1, 6, dtype="f4")
    column = np.float32([[10], [20]])
    result = gpc.elementwise(
        "twice(table[5 - x]) * scale + column + i + (sizeof scale != 4)",
        dtype="f4",
        source="float twice(float value) { return 2 * value; }",
        x=gpc.to_device(device, x),
        table=table,
        column=column,
        scale=0.5,
    )
    assert_same(result, (table[5 - x] + column + x).astype("f4"), tolerance=2)


def test_an_expression_reads_what_was_there_before_its_output(device):
    y = gpc.to_device(device, np.arange(5000, dtype="f4"))
    assert gpc.elementwise("y[n - 1 - i]", out=y, y=y, n=5000) is y
    assert_same(y, np.arange(5000, dtype="f4")[::-1])


def test_an_expression_takes_records(device):
    random = np.random.default_rng(7)
    p, q = sample(random, 9, PARTICLE), sample(random, 9, PACKED)
    ours = gpc.to_device(device, q)
    gpc.elementwise("p.at[2] * p.mass + q.inner.b + q.count", out=ours["inner"]["b"], p=p, q=ours)
    q["inner"]["b"] += p["at"][:, 2] * p["mass"] + q["count"]
    assert_same(ours, q)


def test_a_wrong_expression_is_refused_with_the_cause(device):
    x = gpc.to_device(device, [1, 2])
    with pytest.raises(gpc.BuildError, match=r"expression:1.*\n?.*nothing"):
        gpc.elementwise("x + nothing", x=x)
    with pytest.raises(TypeError, match="pass dtype="):
        gpc.elementwise("x * 0.5f", x=x)
    with pytest.raises(TypeError, match="which device"):
        gpc.elementwise("x", x=np.ones(2))
    with pytest.raises(ValueError, match="different Device"):
        x + gpc.to_device(gpc.Device(), [1, 2])
    with pytest.raises(ValueError, match="cannot be a name"):
        gpc.elementwise("x", **{"x) {": x})
    with pytest.raises(TypeError, match="equal needs numbers"):
        operator.eq(*[gpc.zeros(device, 1, PARTICLE)] * 2)
    with pytest.raises(TypeError, match="divide is not supported for complex"):
        x / 1j
