// Many threads' work into few results.
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS (gridDim.x * blockDim.x)

__device__ unsigned mixed(unsigned key) {
    key = (key ^ key >> 13) * 0xC2B2AE35u;
    return (key ^ key >> 16) * 0x27D4EB2Fu >> 10;
}

__global__ void deposit(float* cells, const unsigned* keys, unsigned count) {
    atomicAdd(&cells[mixed(keys[INDEX]) % count], 0.5f);
}

template <bool IsPrivate>
__global__ void count_letters(unsigned* counts, const unsigned* text, int n) {
    __shared__ unsigned own[128];
    if (IsPrivate) {
        if (threadIdx.x < 128) own[threadIdx.x] = 0;
        __syncthreads();
    }
    for (int i = INDEX; i < n; i += THREADS) atomicAdd(&(IsPrivate ? own : counts)[mixed(text[i]) % 128], 1);
    if (IsPrivate) {
        __syncthreads();
        if (threadIdx.x < 128) atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
    }
}

template <bool ByWarp>
__global__ void add_all(float* total, const float* in) {
    float value = in[INDEX];
    for (int step = 16; ByWarp && step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
    if (!ByWarp || threadIdx.x % 32 == 0) atomicAdd(total, value);
}

__global__ void highest_of_groups(int* out, const int* keys, int groups) {
    __shared__ int best[256];
    best[threadIdx.x] = 0;
    __syncthreads();
    for (int k = 0; k < 16; ++k) atomicMax(&best[threadIdx.x % groups], keys[k * THREADS + INDEX]);
    __syncthreads();
    out[INDEX] = best[threadIdx.x];
}

template <int Way>
__global__ void add_by_tree(int* out, const int* in) {
    __shared__ int part[256];
    unsigned t = threadIdx.x;
    part[t] = in[INDEX];
    __syncthreads();
    for (unsigned step = 1; Way == 0 && step < blockDim.x; step *= 2) {
        if (t % (2 * step) == 0) part[t] += part[t + step];
        __syncthreads();
    }
    for (unsigned step = blockDim.x / 2; Way > 0 && step > (Way == 1 ? 0 : 16); step /= 2) {
        if (t < step) part[t] += part[t + step];
        __syncthreads();
    }
    if (t >= 32) return;
    int sum = part[t];
    for (int step = 16; Way == 2 && step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (t == 0) out[blockIdx.x] = sum;
}

template <bool IsPadded>
__global__ void scan_by_tree(int* out, const int* in) {
    __shared__ int part[528];
    auto cell = [&](int at) -> int& { return part[IsPadded ? at + at / 32 : at]; };
    int t = threadIdx.x, first = blockIdx.x * 512, gap = 1;
    cell(t) = in[first + t], cell(t + 256) = in[first + t + 256];
    for (int pairs = 256; pairs > 0; pairs /= 2, gap *= 2) {
        __syncthreads();
        if (t < pairs) cell(gap * (2 * t + 2) - 1) += cell(gap * (2 * t + 1) - 1);
    }
    if (t == 0) cell(511) = 0;
    for (int pairs = 1; pairs < 512; pairs *= 2) {
        gap /= 2;
        __syncthreads();
        if (t >= pairs) continue;
        int left = cell(gap * (2 * t + 1) - 1), right = cell(gap * (2 * t + 2) - 1);
        cell(gap * (2 * t + 1) - 1) = right, cell(gap * (2 * t + 2) - 1) = left + right;
    }
    __syncthreads();
    out[first + t] = cell(t), out[first + t + 256] = cell(t + 256);
}

// Width threads share a row.
template <int Width>
__global__ void normalize_rows(float* out, const float* in, int columns) {
    int first = INDEX / Width * columns;
    float sum = 0;
    for (int i = INDEX % Width; i < columns; i += Width) sum += in[first + i] * in[first + i];
    for (int step = Width / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    float scale = rsqrtf(sum / columns + 1e-5f);
    for (int i = INDEX % Width; i < columns; i += Width) out[first + i] = in[first + i] * scale;
}
