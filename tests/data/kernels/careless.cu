// A mistake each, and their correct twins, for launches of one block or a few.
// warpwatch: --block 64 --n 256

__global__ void sums_carelessly(const int* in, int* total) { *total += in[blockIdx.x * blockDim.x + threadIdx.x]; }

__global__ void reads_stale(int* out) {
    __shared__ int tile[8][8];
    if (threadIdx.x < 60) tile[threadIdx.x / 8][threadIdx.x % 8] = 1;
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = tile[threadIdx.x % 8][threadIdx.x / 8];
}

__global__ void last_block_strays(int* out) {
    if (blockIdx.x == gridDim.x - 1) out[1 << 28] = 1;
}

__global__ void doubles(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i];
}

__global__ void doubles_most(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = (i % 100 == 7 ? 2.001f : 2) * in[i];
}

__global__ void first_lane_only(const float* in, float* out) {
    float sum = 0;
    if (threadIdx.x == 0) {
        for (int k = 0; k < 64; ++k) sum += in[k] * sum + 1;
        out[blockIdx.x] = sum;
    }
}

__global__ void broadcasts(const float* in, float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = in[0]; }

__global__ void shuffles_both_sides(int* out) {
    int v = threadIdx.x;
    if (v % 2 == 0) {
        v = 3 * __shfl_xor_sync(0xffffffff, v + 7, 1);
    } else {
        v = 1 + __shfl_xor_sync(0xffffffff, v * v, 1);
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = v;
}

__global__ void waits_on_each_side(int* out) {
    int* own = &out[blockIdx.x * blockDim.x + threadIdx.x];
    if (threadIdx.x == 0) {
        __syncthreads();
        for (int k = 0; k < 50; ++k) atomicAdd(own, k);
    } else {
        *own = 1;
        __syncthreads();
    }
}
