// lesson: Adding neighbours leaves every warp with a few working lanes, and diverges at every step.
// warpwatch: --block 256 --n 2M --arg sums=[blocks]

__global__ void reduce_interleaved(const int* in, int* sums, int n) {
    __shared__ int partial[1024];
    unsigned t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        if (t % (2 * step) == 0 && t + step < blockDim.x) {
            partial[t] += partial[t + step];
        }
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}
