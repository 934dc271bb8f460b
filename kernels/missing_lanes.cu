// lesson: Wrong on purpose: the last warp of 180 threads has 20 lanes, yet its shuffles read all 32.
// warpwatch: --grid 2 --block 180 --arg in=[threads] --arg sums=[blocks]

__global__ void missing_lanes(const int* in, int* sums) {
    int value = in[blockIdx.x * blockDim.x + threadIdx.x];
    for (int offset = 16; offset > 0; offset /= 2) {
        value += __shfl_down_sync(0xFFFFFFFF, value, offset);
    }
    if (threadIdx.x % 32 == 0) atomicAdd(&sums[blockIdx.x], value);
}
