// lesson: Blocks run in waves that fill the GPU; a few blocks too many cost a nearly empty extra wave.
// warpwatch: --block 1024 --n (2*wave+wave/16+1)*block

__global__ void tail_wave(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float x = in[i];
#pragma unroll 250
        for (int k = 0; k < 1000; ++k) x = fmaf(x, 0.999f, 0.001f);
        out[i] = x;
    }
}
