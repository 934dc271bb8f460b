"""Two Numba kernels. Running this writes their PTX beside it, and needs no GPU."""

from pathlib import Path

from numba import cuda, float32


def add(a, b, out):
    i = cuda.grid(1)
    if i < out.size:
        out[i] = a[i] + b[i]


def block_sum(values, sums):
    partial = cuda.shared.array(256, float32)
    t = cuda.threadIdx.x
    partial[t] = values[cuda.grid(1)]
    cuda.syncthreads()
    step = 128
    while step > 0:
        if t < step:
            partial[t] += partial[t + step]
        cuda.syncthreads()
        step //= 2
    if t == 0:
        sums[cuda.blockIdx.x] = partial[0]


for kernel, arrays in ((add, 3), (block_sum, 2)):
    ptx, _ = cuda.compile(kernel, (float32[::1],) * arrays, device=False, abi="numba", lineinfo=True, cc=(7, 5))
    here = Path(__file__).resolve().parent
    (here / f"numba_{kernel.__name__}.ptx").write_text(ptx.replace(f"{here}/", ""))
