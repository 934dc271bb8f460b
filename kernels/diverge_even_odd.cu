// lesson: Even and odd lanes take different paths, so every warp runs both, one after the other.
// warpwatch: --block 256 --n 1M

__global__ void diverge_even_odd(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float x = in[i];
    if (threadIdx.x % 2 == 0) {
        for (int k = 0; k < 100; ++k) x = fmaf(x, 0.99f, 0.01f);
    } else {
        for (int k = 0; k < 100; ++k) x = fmaf(x, -x, 0.7f);
    }
    for (int k = 0; k < 50; ++k) x = fmaf(x, 0.9f, 0.2f);
    out[i] = x;
}
