// lesson: Folding the upper half onto the lower keeps working lanes together, so whole warps drop out.
// warpwatch: --block 256 --n 2M --arg sums=[blocks]

__global__ void reduce_sequential(const int* in, int* sums, int n) {
    __shared__ int partial[1024];
    unsigned t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (unsigned left = blockDim.x; left > 1; left = (left + 1) / 2) {
        if (t < left / 2) {
            partial[t] += partial[t + (left + 1) / 2];
        }
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}
