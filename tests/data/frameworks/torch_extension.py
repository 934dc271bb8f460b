import hashlib

import torch
from torch.utils.cpp_extension import load_inline

KERNEL = """
#include <cuda_runtime.h>
#include <cstdint>

__global__ void scale(float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = out[i] * 1.1f + 1;
}

void run(int64_t out, int n, int64_t stream) {
    scale<<<(n + 255) / 256, 256, 0, (cudaStream_t)stream>>>((float*)out, n);
}
"""
BINDING = """
#include <pybind11/pybind11.h>
void run(int64_t out, int n, int64_t stream);
PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("run", &run); }
"""

extension = load_inline("scaling", BINDING, KERNEL, extra_cuda_cflags=["-lineinfo"], no_implicit_headers=True)
torch.manual_seed(0)
out = torch.randn(50_000, device="cuda")
for _ in range(5):
    extension.run(out.data_ptr(), out.numel(), torch.cuda.current_stream().cuda_stream)
print(hashlib.sha256(out.cpu().numpy().tobytes()).hexdigest())
