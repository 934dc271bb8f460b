// lesson: After the barrier every value is in shared memory; then thread 0 adds them up alone.
// warpwatch: --block 128 --n 512 --arg sums=[blocks]

__global__ void block_sum(const int* in, int* sums, int n) {
    __shared__ int values[1024];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        int sum = 0;
        for (int k = 0; k < blockDim.x; ++k) sum += values[k];
        sums[blockIdx.x] = sum;
    }
}
