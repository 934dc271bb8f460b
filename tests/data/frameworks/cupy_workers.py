"""Forked workers run no exit handlers: a Process ends with os._exit, and a Pool terminates its own."""

import multiprocessing

SOURCE = """
extern "C" __global__ void scale(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= 1.1f; }
"""


def work():
    import cupy

    values = cupy.ones(196 * 256, cupy.float32)
    scale = cupy.RawKernel(SOURCE, "scale")
    for _ in range(5):
        scale((196,), (256,), (values,))
    print(values.get().sum(), flush=True)


forking = multiprocessing.get_context("fork")
worker = forking.Process(target=work)
worker.start()
worker.join()
with forking.Pool(1) as pool:
    pool.apply(work)
