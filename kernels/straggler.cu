// lesson: A barrier opens when its last warp arrives, so one slow warp holds up its whole block.
// warpwatch: --block 256 --n 1024 --arg slow_warp=5

__global__ void straggler(const float* in, float* out, int n, int slow_warp) {
    __shared__ float results[1024];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = i < n ? in[i] : 0.0f;
    int rounds = threadIdx.x / 32 == slow_warp ? 8 : 1;
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
        for (int k = 0; k < 100; ++k) x = fmaf(x, 0.999f, 0.001f);
    }
    results[threadIdx.x] = x;
    __syncthreads();
    x = results[blockDim.x - 1 - threadIdx.x];
    for (int k = 0; k < 100; ++k) x = fmaf(x, 0.99f, 0.01f);
    if (i < n) out[i] = x;
}
