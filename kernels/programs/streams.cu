// lesson: Kernels in different streams share the GPU, until one in the default stream makes them all wait.
// warpwatch: --overlap
#include <cstdio>

__global__ void smooth(float* data, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = data[i];
    for (int k = 0; k < rounds; ++k) x = fmaf(x, 0.999f, 0.001f);
    data[i] = x;
}

__global__ void sharpen(float* data, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = data[i];
    for (int k = 0; k < rounds; ++k) x = fmaf(x, x, 0.125f);
    data[i] = x;
}

__global__ void blend(float* a, const float* b, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = a[i];
    for (int k = 0; k < rounds; ++k) x = fmaf(x, 0.5f, b[i]);
    a[i] = x;
}

int main() {
    const int blocks = 6, threads = 64;
    const size_t bytes = blocks * threads * sizeof(float);
    float *a, *b;
    cudaMalloc(&a, bytes);
    cudaMalloc(&b, bytes);
    cudaStream_t left, right;
    cudaStreamCreate(&left);
    cudaStreamCreate(&right);
    cudaMemset(a, 0, bytes);
    cudaMemset(b, 0, bytes);

    smooth<<<blocks, threads, 0, left>>>(a, 120000);
    sharpen<<<blocks, threads, 0, right>>>(b, 80000);
    blend<<<blocks, threads>>>(a, b, 40000);  // waits for both
    sharpen<<<blocks, threads, 0, right>>>(b, 30000);

    float first;
    cudaMemcpy(&first, a, sizeof first, cudaMemcpyDeviceToHost);
    printf("%.3f\n", first);
}
