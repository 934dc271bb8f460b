// lesson: Arithmetic is paid for by the warp, so a 33rd thread costs as much as the first 32.
// warpwatch: --block 32 --n 1048576

__global__ void fma_chain(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float x = in[i];
#pragma unroll 250
        for (int k = 0; k < 2000; ++k) x = fmaf(x, 0.999f, 0.001f);
        out[i] = x;
    }
}
