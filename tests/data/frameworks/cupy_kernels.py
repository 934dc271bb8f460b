import hashlib

import cupy as cp

SOURCE = """
extern "C" __global__ void scale(float* out, const float* values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] += values[i] * 1.1f;
}
"""

values = cp.linspace(0, 1, 50_000, dtype=cp.float32)
out = cp.zeros_like(values)
scale = cp.RawKernel(SOURCE, "scale")
for _ in range(5):
    scale((196,), (256,), (out, values, cp.int32(values.size)))
out = cp.ElementwiseKernel("float32 x", "float32 y", "y = x * x", "square")(out)
print(hashlib.sha256(out.get().tobytes()).hexdigest())
