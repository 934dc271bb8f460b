import subprocess
from pathlib import Path

import nbclient
import nbformat

import warpwatch
from warpwatch import _program

LESSONS = Path(__file__).parents[2] / "docs/lessons.ipynb"


def outputs_of(*cells):
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(c) for c in ("%load_ext warpwatch", *cells)]
    )
    nbclient.execute(notebook, allow_errors=True)
    return [cell.outputs for cell in notebook.cells[1:]]


def text_in(outputs):
    return "".join(output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs)


def has_image(outputs):
    return any("image/png" in output.get("data", {}) for output in outputs)


def test_the_lessons_are_current_and_each_shows_a_figure():
    subprocess.run([_program.path(), "lessons", "-o", "made.ipynb"], check=True)
    assert Path("made.ipynb").read_text() == LESSONS.read_text()
    notebook = nbclient.execute(nbformat.read(LESSONS, 4))
    cells = [cell for cell in notebook.cells if cell.source.startswith("%warpwatch")]
    assert len(cells) > 10
    assert all(has_image(cell.outputs) for cell in cells)


def test_a_python_cell_shares_the_notebooks_names():
    _, race, later = outputs_of(
        "import numpy as np\nfrom numba import cuda, int32\nvalues = np.arange(64, dtype=np.int32)",
        """%%warpwatch --device toy --view cells -o race.svg
@cuda.jit
def reverse(values):
    tile = cuda.shared.array(64, int32)
    tile[cuda.threadIdx.x] = values[cuda.threadIdx.x]
    values[cuda.threadIdx.x] = tile[63 - cuda.threadIdx.x]
reverse[1, 64](values)
print("<b>done")""",
        "_.findings[0].file, _.findings[0].line, reverse.__name__",
    )
    assert "<b>done\n" in text_in(race) and "wrong: shared-race" in text_in(race) and has_image(race)
    assert text_in(later) == "('cell.py', 5, 'reverse')"
    assert Path("race.svg").exists()


def test_cuda_cells(toolkit):
    program, compared, wrong, stopped = outputs_of(
        """%%warpwatch --view grid -- {one}
#include <cstdio>
__global__ void hello() { printf("from %d\\n", threadIdx.x); }
int main(int, char** words) { hello<<<1, 2>>>(); cudaDeviceSynchronize(); puts(words[1]); }""",
        "%%warpwatch compare --block 32 --block 33\n__global__ void fill(int* out) { out[threadIdx.x] = 1; }",
        "%%warpwatch\n__global__ void fill(int* out) { out[i] = 1; }",
        "%%warpwatch --backend sim\n__global__ void stray(int* out) { out[1 << 28] = 1; }",
    )
    assert "from 0\nfrom 1\n{one}\n" in text_in(program) and has_image(program)
    assert has_image(compared)
    assert 'cell.cu(2): error: identifier "i" is undefined' in text_in(wrong)
    assert "wrong: out-of-bounds" in text_in(stopped) and has_image(stopped)


def test_explore_draws_again_for_each_control():
    box = warpwatch.run("vector_add", block=4, n=10, device="toy").explore()
    (view, block), (thread, step), message, image = (getattr(row, "children", row) for row in box.children)
    seen = {bytes(image.value)}
    for control, value in (view, "index"), (block, "33"), (thread, 2), (step, 3):
        control.value = value
        seen.add(bytes(image.value))
    assert (len(seen), thread.max, view.value, message.value) == (5, 32, "step", "")
    block.value = "<2000"
    assert "&lt;2000" in message.value
