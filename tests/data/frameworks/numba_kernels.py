import hashlib

import numpy as np

np.row_stack = np.vstack  # numba-cuda still wants it

from numba import cuda  # noqa: E402


@cuda.jit
def scale(out, values, factor):
    i = cuda.grid(1)
    if i < out.size:
        out[i] = out[i] + values[i] * factor


stream = cuda.stream()
values = cuda.to_device(np.linspace(0, 1, 50_000, dtype=np.float32), stream)
out = cuda.to_device(np.zeros(50_000, dtype=np.float32), stream)
for _ in range(5):
    scale[196, 256, stream](out, values, 1.1)
stream.synchronize()
print(hashlib.sha256(out.copy_to_host().tobytes()).hexdigest())
