// lesson: The first thread leaves a message for the last; the barrier makes sure it has arrived.
// warpwatch: --grid 2 --block 128 --arg in=[blocks] --arg out=[blocks]

__global__ void message(const int* in, int* out) {
    __shared__ int mailbox;
    if (threadIdx.x == 0) {
        mailbox = in[blockIdx.x] + 42;
    }
    __syncthreads();
    if (threadIdx.x == blockDim.x - 1) {
        out[blockIdx.x] = mailbox;
    }
}
