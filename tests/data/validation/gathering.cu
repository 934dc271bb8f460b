// Many threads' work into few results.
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS (gridDim.x * blockDim.x)

__device__ unsigned bin_of(unsigned key, unsigned bins) {
    key *= 0x9E3779B1u;
    return (key ^ key >> 15) * 0x85EBCA6Bu >> 8 & (bins - 1);
}

__global__ void count_globally(unsigned* counts, const unsigned* keys, int n, unsigned bins) {
    for (int i = INDEX; i < n; i += THREADS) atomicAdd(&counts[bin_of(keys[i], bins)], 1);
}

template <class T>
__global__ void weigh_by_block(T* totals, const unsigned* keys, int n, unsigned bins) {
    __shared__ T own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = INDEX; i < n; i += THREADS) atomicAdd(&own[bin_of(keys[i], bins)], T(keys[i] & 3));
    __syncthreads();
    if (threadIdx.x < bins) atomicAdd(&totals[threadIdx.x], own[threadIdx.x]);
}

__global__ void dot_by_thread(double* total, const double* a, const double* b) {
    atomicAdd(total, a[INDEX] * b[INDEX]);
}

__global__ void dot_by_block(double* total, const double* a, const double* b) {
    __shared__ double part[256];
    part[threadIdx.x] = a[INDEX] * b[INDEX];
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step) part[threadIdx.x] += part[threadIdx.x + step];
    }
    if (threadIdx.x == 0) atomicAdd(total, part[0]);
}

__global__ void keep_by_thread(unsigned* kept, unsigned* count, const unsigned* keys) {
    if (bin_of(keys[INDEX], 2) == 0) kept[atomicAdd(count, 1)] = keys[INDEX];
}

__global__ void keep_by_block(unsigned* kept, unsigned* count, const unsigned* keys) {
    __shared__ unsigned own, first;
    if (threadIdx.x == 0) own = 0;
    __syncthreads();
    bool keeps = bin_of(keys[INDEX], 2) == 0;
    unsigned place = keeps ? atomicAdd(&own, 1) : 0;
    __syncthreads();
    if (threadIdx.x == 0) first = atomicAdd(count, own);
    __syncthreads();
    if (keeps) kept[first + place] = keys[INDEX];
}

template <bool ByRemainder>
__global__ void highest_by_tree(float* out, const float* in) {
    __shared__ float part[512];
    unsigned t = threadIdx.x;
    part[t] = in[INDEX];
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        unsigned at = ByRemainder ? t : 2 * step * t;
        if (ByRemainder ? t % (2 * step) == 0 : at < blockDim.x) part[at] = fmaxf(part[at], part[at + step]);
    }
    if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void highest_by_loop(float* out, const float* in, int n) {
    float best = -1e30f;
    for (int i = INDEX; i < n; i += THREADS) best = fmaxf(best, in[i]);
    for (int step = 16; step > 0; step /= 2) best = fmaxf(best, __shfl_xor_sync(~0u, best, step));
    if (threadIdx.x % 32 == 0) out[INDEX / 32] = best;
}

__global__ void running_sum_in_shared(int* out, const int* in) {
    __shared__ int part[256];
    int sum = in[INDEX];
    for (int step = 1; step < 256; step *= 2) {
        part[threadIdx.x] = sum;
        __syncthreads();
        if (threadIdx.x >= step) sum += part[threadIdx.x - step];
        __syncthreads();
    }
    out[INDEX] = sum;
}

__global__ void running_sum_by_shuffles(int* out, const int* in) {
    __shared__ int totals[8];
    int sum = in[INDEX], lane = threadIdx.x % 32;
    for (int step = 1; step < 32; step *= 2) {
        int before = __shfl_up_sync(~0u, sum, step);
        if (lane >= step) sum += before;
    }
    if (lane == 31) totals[threadIdx.x / 32] = sum;
    __syncthreads();
    for (int warp = 0; warp < threadIdx.x / 32; ++warp) sum += totals[warp];
    out[INDEX] = sum;
}

// Width threads share a row.
template <int Width>
__global__ void softmax(float* out, const float* in, int columns) {
    int first = INDEX / Width * columns + INDEX % Width, end = (INDEX / Width + 1) * columns;
    float top = -1e30f, sum = 0;
    for (int i = first; i < end; i += Width) top = fmaxf(top, in[i]);
    for (int step = Width / 2; step > 0; step /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, step));
    for (int i = first; i < end; i += Width) sum += __expf(in[i] - top);
    for (int step = Width / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    for (int i = first; i < end; i += Width) out[i] = __expf(in[i] - top) / sum;
}
