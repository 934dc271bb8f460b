// lesson: With a loop that steps by the size of the grid, any grid covers any n.
// warpwatch: --grid 4 --block 64 --n 1000

__global__ void grid_stride(const float* in, float* out, int n) {
    int stride = gridDim.x * blockDim.x;
#pragma unroll 1
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        out[i] = 2.0f * in[i];
    }
}
