import os
import signal
import threading

import numpy as np
import pytest
from numba import cuda, float32

import warpwatch

pytestmark = pytest.mark.filterwarnings("ignore::numba.core.errors.NumbaPerformanceWarning", "ignore:.*under-util")
SIDE = 4


@cuda.jit
def add(a, b, out):
    i = cuda.grid(1)
    if i < out.size:
        out[i] = a[i] + b[i]


@cuda.jit(device=True)
def halved(x):
    half = x // 2
    return half


@cuda.jit
def flip(matrix, factors):
    tile = cuda.shared.array((SIDE, SIDE), float32)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = 0
    for k in range(2):
        total += factors[k]
    tile[y, x] = matrix[y, x] * total
    cuda.syncthreads()
    matrix[y, x] = tile[x, y] + halved(x)


@cuda.jit
def stray(out):
    out[1 << 30] = 1


def test_devices_change_and_memory_stays():
    a, out = cuda.to_device(np.arange(10.0)), cuda.device_array(10)
    add[1, 32](a, a, out)
    with warpwatch.record(device="toy") as toy:
        add[3, 4](a, out, out)
    with warpwatch.record() as usual:
        add[1, 33](a, out, out)
    assert [(one.warps, one.device, one.origin) for one in toy.launches] == [(3, "a toy GPU", "simulated")]
    assert [one.warps for one in usual.launches] == [2]
    assert np.array_equal(out.copy_to_host(), 4 * np.arange(10.0))


def test_values_have_pythons_names_and_shapes():
    matrix = np.arange(16, dtype=np.float32).reshape(SIDE, SIDE)
    expected = matrix.T * 2 + np.arange(SIDE) // 2
    with warpwatch.record() as capture:
        flip[1, (SIDE, SIDE)](matrix, (0.5, 1.5))
    assert np.array_equal(matrix, expected)
    assert capture.launches[0]["values"].agreement == "same"
    assert "matrix[4][4], factors[0] = 0.5, factors[1] = 1.5" in str(capture)
    done = [(act.name, act.value) for step in capture.history("3,1").steps for act in step.actions]
    assert [value for name, value in done if name == "total"] == ["0", "0.5", "2"]
    assert {("half", "1"), ("tile[1][3]", "14"), ("matrix[1][3]", "27")} <= set(done)


@pytest.mark.parametrize("waits", [False, True])
def test_a_fault_is_an_exception_and_work_goes_on(waits):
    out = cuda.to_device(np.ones(10))
    with pytest.raises(warpwatch.KernelError, match=r"out\[1073741824\]") as stopped:
        with warpwatch.record(backend="sim"):
            stray[1, 1](out)
            if waits:
                cuda.synchronize()
    assert stopped.value.capture.findings[0].file == "test_record.py"
    add[1, 32](out, out, out)
    assert out.copy_to_host()[0] == 2


def test_the_blocks_own_error_passes_and_keeps_the_capture():
    out = np.ones(4)
    with pytest.raises(KeyError), warpwatch.record() as capture:
        add[1, 4](out, out, out)
        raise KeyError
    assert len(capture.launches) == 1


def test_misuse_is_named():
    with warpwatch.record() as capture:
        with pytest.raises(warpwatch.Error, match="has ended"):
            capture.figure()
        with pytest.raises(warpwatch.Error, match="one at a time"), warpwatch.record():
            pass
    with pytest.raises(warpwatch.InputError, match="toy"), warpwatch.record(device="tyo"):
        pass


def test_a_long_launch_can_be_interrupted():
    @cuda.jit
    def spin(out, rounds):
        for _ in range(rounds):
            out[0] = out[0] * 0.5 + 1

    out = cuda.to_device(np.zeros(1))
    with warpwatch.record(backend="sim"):
        spin[1, 1](out, 1)
    if os.environ["WARPWATCH_DRIVER"]:
        pytest.skip("the GPU would run it too")
    with pytest.raises(KeyboardInterrupt), warpwatch.record(values="off"):
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        spin[1 << 16, 32](out, 1 << 18)
    add[1, 1](out, out, out)


@pytest.mark.parametrize("order", [("numba.cuda", "warpwatch"), ("warpwatch", "numba.cuda")])
def test_either_may_be_imported_first(in_new_python, order):
    printed = in_new_python(f"""
        import numpy
        vars(numpy).pop("row_stack", None)  # as NumPy 2.5 has
        import {order[0]}, {order[1]}
        from numba import cuda

        @cuda.jit("void(float64[:])", debug=True, opt=False)
        def fill(out):
            out[cuda.threadIdx.x] = 1

        out = cuda.device_array(33)
        with warpwatch.record() as capture:
            fill[1, 33](out)
        print(capture.launches[0].warps, out.copy_to_host().sum())
    """)
    assert printed == "2 33.0\n"


def test_a_kernel_that_is_linked_with_cpp_keeps_its_lines():
    @cuda.jit
    def twice(halves):
        i = cuda.grid(1)
        halves[i] = cuda.fp16.hadd(halves[i], halves[i])

    halves = np.arange(4, dtype=np.float16)
    with warpwatch.record() as capture:
        twice[1, 4](halves)
    assert list(halves) == [0, 2, 4, 6]
    assert "test_record.py" in {line.file for line in capture.launches[0].lines}
