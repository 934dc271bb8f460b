from pathlib import Path

import numpy as np
import pandas
import pytest

import warpwatch

SCALE = """
__global__ void scale(const float* in, float* out, float by, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] * by;
    if (i == 0) printf("缩放 %d\\n", n);
}"""


def test_a_gallery_kernel_has_launches_findings_and_figures():
    capture = warpwatch.run("vector_add", grid=3, block=4, n=10, device="toy")
    assert (capture.launches[0].warps, capture.launches[0].origin) == (3, "simulated")
    assert "partial-warp" in [finding.kind for finding in capture.findings]
    capture.figure("grid", theme="dark").save("-a b.svg")
    assert "<svg" in Path("-a b.svg").read_text()
    assert capture.figure("index").image.startswith(b"\x89PNG")
    assert capture.history(thread=1).steps[1].actions[0].value == "1"


def test_arrays_go_in_and_come_out(toolkit):
    given = np.arange(12, dtype=np.float32).reshape(4, 3).T
    capture = warpwatch.run(SCALE, {"in": given, "by": 2.5, "n": 12}, save=["out"], block=(32, 1))
    assert np.array_equal(capture.arrays["out"], given.ravel() * 2.5)
    assert np.array_equal(capture.arrays["in"], given)
    assert capture.output == "缩放 12\n"


def test_a_wrong_result_is_a_finding():
    ones = np.ones(8, np.float32)
    capture = warpwatch.run("vector_add", {"a": ones, "b": ones}, expect={"c": 3 * ones}, n=8)
    assert capture.findings[0].severity == "wrong"


def test_pandas_takes_the_tables():
    capture = warpwatch.open("straggler")
    warps = pandas.DataFrame(capture.table("warps"))
    assert len(warps) == capture.launches[0].warps
    assert warps["warp"].max() == 7
    assert pandas.DataFrame(capture.launches)["origin"].tolist() == ["measured"]


def test_a_saved_capture_opens_again():
    warpwatch.run("vector_add", n=10).save("一.wwcap")
    assert warpwatch.open(Path("一.wwcap")).launches[0].kernel == "vector_add"


def test_compare_and_sweep():
    comparison = warpwatch.compare("fma", block=[32, 33], n="64K", device="t4")
    assert comparison.ratio > 1.3
    assert list(comparison.table()) == ["name", "block size 32", "block size 33"]
    assert warpwatch.compare(*comparison.captures).verdict == comparison.verdict
    sweep = warpwatch.sweep("fma", block=range(31, 34), n="64K", device="t4")
    assert (len(sweep.points), sweep.best.block) == (3, [32, 1, 1])
    assert "image/png" in sweep._repr_mimebundle_()[0]


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: warpwatch.run("vector_ad"), "Did you mean vector_add?"),
        (lambda: warpwatch.run("fma", block=(32, 32, 2)), "2,048 threads"),
        (lambda: warpwatch.run("fma", blok=3), "--blok"),
        (lambda: warpwatch.open(__file__), "not a warpwatch capture"),
        (lambda: warpwatch.open("fma_33").figure("nothing"), "is not one of"),
        (lambda: warpwatch.open("fma_33").save("kernel.cu"), ".wwcap"),
        (lambda: warpwatch.compare("fma", "copy", block=[1, 2, 3]), "a value for each run"),
    ],
)
def test_bad_input_has_our_message(action, words):
    with pytest.raises(warpwatch.InputError, match=words):
        action()


def test_a_fault_brings_its_capture(toolkit):
    with pytest.raises(warpwatch.KernelError, match=r"p\[268435456\]") as stopped:
        warpwatch.run("__global__ void stray(int* p) { p[1 << 28] = 1; }", backend="sim")
    assert stopped.value.capture.findings[0].kind == "out-of-bounds"


def test_the_language_words_findings_and_the_packages_own_errors():
    with pytest.raises(warpwatch.InputError, match="zh-TW"):
        warpwatch.set_language("klingon")
    warpwatch.set_language("zh-TW")
    try:
        capture = warpwatch.open("missing_barrier")
        assert capture.findings[0].kind == "shared-race"
        assert "執行緒" in capture.findings[0].message
        with pytest.raises(warpwatch.InputError, match="記錄檔.*x.txt"):
            capture.save("x.txt")
    finally:
        warpwatch.set_language(None)
    assert "hread" in warpwatch.open("missing_barrier").findings[0].message


def test_a_script_may_use_the_driver_as_pycuda_does():
    capture = warpwatch.run(Path(__file__).parents[1] / "data/programs/packed_launch.py", backend="sim")
    assert capture.output == "42 801\n"
    assert capture.launches[0].kernel == "put"


def test_pytorchs_streams_are_modelled_and_its_own_operations_have_no_time():
    capture = warpwatch.run(Path(__file__).parents[1] / "data/programs/torch_stand_ins.py", backend="sim")
    first, second, third = capture.launches[:3]
    assert second.start_ns < first.end_ns and second.end_ns <= third.start_ns
    assert capture.output == "0 nan True\n"
