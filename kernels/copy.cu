// lesson: One thread per element: a thread finds its own from its block's index and its own.
// warpwatch: --block 64 --n 256 --arg in=[threads]:iota --arg out=[threads]

__global__ void copy(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}
