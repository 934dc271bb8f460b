// lesson: Wrong on purpose: with no barrier, the last thread may read the message before it is written.
// warpwatch: --grid 2 --block 128 --arg in=[blocks] --arg out=[blocks]

__global__ void missing_barrier(const int* in, int* out) {
    __shared__ int mailbox;
    if (threadIdx.x == 0) {
        mailbox = in[blockIdx.x] + 42;
    }
    if (threadIdx.x == blockDim.x - 1) {
        out[blockIdx.x] = mailbox;
    }
}
