// Kernels that are wrong, and kernels that only look it. Each one's name begins with which.
// warpwatch: --grid 2 --block 64

__global__ void racy_between_warps(int* out) {
    __shared__ int values[64];
    values[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = values[(threadIdx.x + 32) % 64];
}

__global__ void racy_between_lanes(int* out) {
    __shared__ volatile int values[64];
    values[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = values[threadIdx.x ^ 1];
}

__global__ void racy_counter(int* out) {
    __shared__ int counter;
    if (threadIdx.x == 0) counter = 0;
    __syncthreads();
    counter += threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = counter;
}

__global__ void racy_histogram(int* out) {
    __shared__ int bins[8];
    if (threadIdx.x < 8) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 8], 1);
    if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void racy_half_synced(int* out) {
    __shared__ volatile int values[64];
    values[threadIdx.x] = threadIdx.x;
    __syncwarp(threadIdx.x % 32 < 16 ? 0x0000FFFF : 0xFFFF0000);
    out[threadIdx.x] = values[threadIdx.x ^ 16];
}

__global__ void sound_syncwarp(int* out) {
    __shared__ volatile int values[64];
    values[threadIdx.x] = threadIdx.x;
    __syncwarp();
    out[threadIdx.x] = values[threadIdx.x ^ 1];
}

__global__ void sound_histogram(int* out) {
    __shared__ int bins[8];
    if (threadIdx.x < 8) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 8], 1);
    __syncthreads();
    if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void sound_flag_and_bytes(int* out) {
    __shared__ int found;
    __shared__ char marks[64];
    if (threadIdx.x == 0) found = 0;
    __syncthreads();
    if (threadIdx.x % 3 == 0) found = 1;
    marks[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = found + marks[63 - threadIdx.x];
}

__global__ void sound_lock(int* out) {
    __shared__ int lock;
    __shared__ volatile int sum;
    if (threadIdx.x == 0) lock = sum = 0;
    __syncthreads();
    if (threadIdx.x % 32 == 0) {
        while (atomicCAS(&lock, 0, 1) != 0) {
        }
        __threadfence_block();
        sum = sum + threadIdx.x;
        __threadfence_block();
        atomicExch(&lock, 0);
    }
    __syncthreads();
    out[threadIdx.x] = sum;
}

__global__ void sound_returns_in_a_loop(int* out) {
    __shared__ int values[64];
    values[threadIdx.x] = 1;
    for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x >= step) return;
        values[threadIdx.x] += values[threadIdx.x + step];
    }
    out[blockIdx.x] = values[0];
}

__global__ void sound_return_after_a_store(int* out) {
    __shared__ int values[64];
    if (threadIdx.x >= 40) {
        out[threadIdx.x] = 0;
        return;
    }
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = values[39 - threadIdx.x];
}

__global__ void sound_shuffle_of_sixteen(int* out) {
    if (threadIdx.x >= 16) return;
    for (int round = 0; round < 2; ++round) {
        int value = out[threadIdx.x + 16 * round + 2];
        for (int offset = 8; offset > 0; offset /= 2) value += __shfl_down_sync(0xFFFF, value, offset);
        if (threadIdx.x == 0) out[64 + 2 * blockIdx.x + round] = value;
    }
}

__global__ void sound_shuffle_checked(int* out) {
    if (threadIdx.x >= 20) return;
    int value = threadIdx.x;
    for (int offset = 16; offset > 0; offset /= 2) {
        int other = __shfl_down_sync(0xFFFFF, value, offset);
        if (threadIdx.x + offset < 20) value += other;
    }
    out[threadIdx.x] = value;
}

__global__ void sound_broadcast_and_offset(const int* in, int* out) {
    __shared__ double wide[64];
    wide[threadIdx.x] = in[0] + in[threadIdx.x + 1];
    __syncthreads();
    out[threadIdx.x] = wide[7] + wide[63 - threadIdx.x];
}

__global__ void overrun_into_the_next_array(int* out) {
    __shared__ int first[63], second[64];
    if (threadIdx.x < 63) first[threadIdx.x] = 1;
    second[threadIdx.x] = 2;
    __syncthreads();
    out[threadIdx.x] = first[threadIdx.x] + second[63 - threadIdx.x];
}

__global__ void overrun_before_the_start(const int* in, int* out) { out[threadIdx.x] = in[int(threadIdx.x) - 1]; }

__global__ void split_barriers(int* out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        __syncthreads();
        out[threadIdx.x + 64] = 2;
    } else {
        atomicAdd(out + 32, 1);
        __syncthreads();
        atomicAdd(out + 33, 1);
    }
}

__global__ void select_of_parity(const int* in, int* out) {
    int value = in[threadIdx.x];
    if (threadIdx.x % 2 == 0) {
        value *= 3;
    } else {
        value += 7;
    }
    out[threadIdx.x] = value;
}

__global__ void scattered(const int* in, int* out) {
    int own[4] = {1, 2, 3, 4};
    __shared__ int near[64];
    near[threadIdx.x] = in[threadIdx.x * threadIdx.x % 128];
    __syncthreads();
    const int* choices[3] = {in + threadIdx.x, near + threadIdx.x * 7 % 64, own + threadIdx.x % 4};
    out[blockIdx.x * 64 + threadIdx.x] = *choices[(threadIdx.x + blockIdx.x) % 3];
}
