// Kernels for the simulator alone: some of them never end.
// warpwatch: --grid 1 --block 64

__device__ int lock_word, arrived;

__global__ void spin_lock(volatile int* out) {
    while (atomicCAS(&lock_word, 0, 1) != 0) {
    }
    out[0] += 1;
    __threadfence();
    atomicExch(&lock_word, 0);
}

__global__ void wait_for_later_warp(int* out) {
    __shared__ volatile int flag;
    if (threadIdx.x == 0) flag = 0;
    __syncthreads();
    if (threadIdx.x == 63) flag = 7;
    while (flag == 0) {
    }
    out[threadIdx.x] = flag;
}

__global__ void grid_barrier(int* out) {
    if (threadIdx.x == 0) {
        atomicAdd(&arrived, 1);
        while (*(volatile int*)&arrived < gridDim.x) {
        }
        out[blockIdx.x] = arrived;
    }
}

__global__ void shuffle_across_branches(int* out) {
    int value;
    if (threadIdx.x % 2 == 0) {
        out[threadIdx.x] = -1;
        value = __shfl_xor_sync(~0u, threadIdx.x, 1);
    } else {
        value = __shfl_xor_sync(~0u, 100 + threadIdx.x, 1);
    }
    out[threadIdx.x] = value;
}

__global__ void producer_and_consumer(int* out) {
    __shared__ int box[32];
    if (threadIdx.x >= 32) {
        box[threadIdx.x - 32] = threadIdx.x;
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[threadIdx.x] = box[threadIdx.x];
    }
}

__constant__ int table[4] = {10, 20, 30, 40};

__global__ void every_space(int* out) {
    extern __shared__ int4 staged[];
    int mine[8];
    for (int k = 0; k < 8; ++k) mine[k] = table[(k + out[0]) % 4] + k;
    staged[threadIdx.x] = make_int4(mine[threadIdx.x % 8], 1, 2, 3);
    __syncthreads();
    int* anywhere = threadIdx.x % 2 == 0 ? &staged[threadIdx.x].x : &mine[threadIdx.x % 8];
    out[threadIdx.x + 1] = *anywhere + staged[0].w;
}

__global__ void talk(int* out) {
    if (threadIdx.x == 0) printf("block %d: %5.2f %s %llx%% %c\n", blockIdx.x, 1.5f, "ok", 1ULL << 40, 'z');
}

__global__ void insist(int* out) { assert(threadIdx.x != 37); }

__global__ void overrun(int* out) { out[threadIdx.x + 1] = 1; }

__global__ void endless(int* out) {
    for (unsigned k = 1; k != 0; k += 2) out[0] = k;
}

__global__ void crossed_barriers(int* out) {
    if (threadIdx.x < 32) {
        asm volatile("bar.sync 1;");
    } else {
        asm volatile("bar.sync 2;");
    }
    out[0] = 1;
}

__global__ void texture_read(float* out, unsigned long long texture) { out[0] = tex1Dfetch<float>(texture, 0); }
