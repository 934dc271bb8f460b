// lesson: While one warp waits for a load, its scheduler issues other warps, if it has any.
// warpwatch: --grid 1 --block 1024 --n 4096 --arg out=[threads]

__global__ void load_and_work(const float* in, float* out, int n) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f;
#pragma unroll 1
    for (int i = t; i < n; i += gridDim.x * blockDim.x) {
        float x = in[i];
        for (int k = 0; k < 64; ++k) x = fmaf(x, 0.9f, 0.1f);
        sum += x;
    }
    out[t] = sum;
}
