// lesson: Neighbouring lanes read pixels a whole row apart, so each lane needs a sector of its own.
// warpwatch: --block 32x8 --n 1024

__global__ void image_columns(const float* image, float* out, int n) {
    int y = blockIdx.x * blockDim.x + threadIdx.x;
    int x = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n) {
        out[y * n + x] = 1.0f - image[y * n + x];
    }
}
