// lesson: Wrong on purpose: only half the block comes to the barrier, so the other half goes on without waiting.
// warpwatch: --grid 2 --block 128 --arg in=[threads] --arg out=[threads]

__global__ void barrier_in_branch(const int* in, int* out) {
    __shared__ int values[512];
    unsigned t = threadIdx.x, half = (blockDim.x + 1) / 2;
    unsigned i = blockIdx.x * blockDim.x + t;
    if (t < half) {
        values[t] = in[i];
        __syncthreads();
    }
    out[i] = values[t % half];
}
