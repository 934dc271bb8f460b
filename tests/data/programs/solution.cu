#include <cuda_runtime.h>

__global__ void scale(const float* input, float* output, float factor, int n) {
    int i = blockDim.x * blockIdx.x + threadIdx.x;
    if (i < n) output[i] = factor * input[i];
}

extern "C" void solve(const float* input, float* output, float factor, int N) {
    scale<<<(N + 255) / 256, 256>>>(input, output, factor, N);
    cudaDeviceSynchronize();
}
