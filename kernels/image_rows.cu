// lesson: Neighbouring lanes read neighbouring pixels, so a warp's read needs few sectors.
// warpwatch: --block 32x8 --n 1024

__global__ void image_rows(const float* image, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n) {
        out[y * n + x] = 1.0f - image[y * n + x];
    }
}
