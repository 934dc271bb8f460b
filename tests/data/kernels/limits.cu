// Kernels that are each bound by one part of the GPU, some with a twin that is not.

__global__ void streams(float* out, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

__global__ void multiplies_doubles(double* out) {
    double a = threadIdx.x, b = blockIdx.x;
    for (int i = 0; i < 200; ++i) {
        a = a * 0.5 + 1;
        b = b * 0.25 + 2;
    }
    out[0] = a + b;
}

__global__ void counts_at_one_place(float* out) { atomicAdd(out, 1.0f); }

__global__ void counts_by_block(float* out) {
    int count = __syncthreads_count(1);
    if (threadIdx.x == 0) atomicAdd(out, count);
}

template <bool Unrolled>
__device__ float shuffle_own(int step) {
    float own[32];
    for (int i = 0; i < 32; ++i) own[i] = threadIdx.x * i;
    for (int round = 0; round < 4; ++round) {
#pragma unroll
        for (int i = 0; i < 32; ++i) own[i] += own[Unrolled ? (i + 5) % 32 : (i + step * threadIdx.x) % 32];
    }
    return own[0] + own[31];
}

__global__ void indexes_at_run_time(float* out, int step) { out[threadIdx.x] = shuffle_own<false>(step); }

__global__ void indexes_by_constants(float* out, int step) { out[threadIdx.x] = shuffle_own<true>(step); }

// One wasteful load, and far more arithmetic.
__global__ void strides_and_computes(float* out, const float* in) {
    float a = in[threadIdx.x * 32];
    for (int i = 0; i < 2000; ++i) a = a * a + 0.25f;
    out[threadIdx.x] = a;
}

template <int Each>
__device__ float sum_row() {
    __shared__ __align__(16) float rows[1024];
    for (int i = threadIdx.x; i < 1024; i += 32) rows[i] = i;
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < 4; ++i) sum += rows[threadIdx.x * Each + i];
    return sum;
}

__global__ void reads_aligned_fours(float* out) { out[threadIdx.x] = sum_row<4>(); }

__global__ void reads_aligned_twos(float* out) { out[threadIdx.x] = sum_row<6>(); }

__global__ void reads_unaligned(float* out) { out[threadIdx.x] = sum_row<5>(); }
