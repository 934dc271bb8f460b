// lesson: A direct transpose reads along rows but writes down columns, a sector for every lane.
// warpwatch: --block 32x8 --n 1024 --arg in=iota

__global__ void transpose_naive(const float* in, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n) {
        out[x * n + y] = in[y * n + x];
    }
}
