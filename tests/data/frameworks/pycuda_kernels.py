import hashlib

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda import compiler, driver

SOURCE = """
__global__ void scale(float* out, const float* values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] += values[i] * 1.1f;
}
"""

values = np.linspace(0, 1, 50_000, dtype=np.float32)
out = np.zeros_like(values)
scale = compiler.SourceModule(SOURCE).get_function("scale")
for _ in range(5):
    scale(driver.InOut(out), driver.In(values), np.int32(values.size), grid=(196, 1), block=(256, 1, 1))
print(hashlib.sha256(out.tobytes()).hexdigest())
