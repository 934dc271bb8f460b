// lesson: Lanes of one warp can read each other's registers, so a block's sum needs only one barrier.
// warpwatch: --block 256 --n 2M --arg sums=[blocks]

// The sum of the first `lanes` lanes, in lane 0. Those lanes, and no others, must call it.
__device__ int warp_sum(int value, unsigned lanes) {
    unsigned mask = 0xFFFFFFFFu >> (32 - lanes);
    unsigned lane = threadIdx.x % 32;
    for (unsigned offset = 16; offset > 0; offset /= 2) {
        bool has_partner = lane + offset < lanes;
        int other = __shfl_sync(mask, value, has_partner ? lane + offset : lane);
        value += has_partner ? other : 0;
    }
    return value;
}

__global__ void reduce_shuffle(const int* in, int* sums, int n) {
    __shared__ int warp_sums[32];
    unsigned t = threadIdx.x;
    unsigned warps = (blockDim.x + 31) / 32;
    int i = blockIdx.x * blockDim.x + t;
    int sum = warp_sum(i < n ? in[i] : 0, min(32u, blockDim.x - t / 32 * 32));
    if (t % 32 == 0) warp_sums[t / 32] = sum;
    __syncthreads();
    if (t < warps) {
        sum = warp_sum(warp_sums[t], warps);
        if (t == 0) sums[blockIdx.x] = sum;
    }
}
