// Mistakes inside kernels.
#include "cases.cuh"

template <bool Fixed>
__global__ void lost_update(int* total) {
    if (Fixed) atomicAdd(total, 1);
    if (!Fixed) *total += 1;
}
CASE(lost_update) { lost_update<Fixed><<<4, 64>>>(zeros(1)); }

template <bool Fixed>
__global__ void shared_counter(int* out) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    if (Fixed) atomicAdd(&count, 1);
    if (!Fixed) ++count;
    __syncthreads();
    if (threadIdx.x == 0) *out = count;
}
CASE(shared_counter) { shared_counter<Fixed><<<1, 64>>>(zeros(1)); }

__global__ void grid_barrier(int* parts, int* out, bool first, bool second) {
    if (first && threadIdx.x == 0) parts[blockIdx.x] = blockIdx.x + 1;
    __syncthreads();
    if (second && global_index() == 0) *out = parts[0] + parts[3];
}
CASE(grid_barrier) {
    int *parts = zeros(4), *out = zeros(1);
    grid_barrier<<<4, 32>>>(parts, out, true, !Fixed);
    if (Fixed) grid_barrier<<<4, 32>>>(parts, out, false, true);
}

__global__ void zero_then_add(int* total, bool zeroes, bool adds) {
    if (zeroes && global_index() == 0) *total = 0;
    if (adds) atomicAdd(total, 1);
}
CASE(zero_then_add) {
    int* total = zeros(1);
    zero_then_add<<<4, 32>>>(total, true, !Fixed);
    if (Fixed) zero_then_add<<<4, 32>>>(total, false, true);
}

template <bool Fixed>
__global__ void histogram(const int* in, int* bins) {
    if (Fixed) atomicAdd(&bins[in[threadIdx.x]], 1);
    if (!Fixed) bins[in[threadIdx.x]]++;
}
CASE(histogram) { histogram<Fixed><<<1, 64>>>(zeros(64), zeros(8)); }

template <bool Fixed>
__global__ void greatest(int* most) {
    if (Fixed) atomicMax(most, global_index());
    if (!Fixed && global_index() > *most) *most = global_index();
}
CASE(greatest) { greatest<Fixed><<<2, 64>>>(zeros(1)); }

__global__ void in_place(const int* in, int* out, int n) {
    int i = global_index();
    if (i > 0 && i < n - 1) out[i] = in[i - 1] + in[i + 1] + i;
}
CASE(in_place) {
    int* data = zeros(256);
    in_place<<<4, 64>>>(data, Fixed ? zeros(256) : data, 256);
}

template <bool Fixed>
__global__ void same_elements(int* out) {
    out[Fixed ? global_index() : threadIdx.x] = blockIdx.x;
}
CASE(same_elements) { same_elements<Fixed><<<2, 32>>>(zeros(Fixed ? 64 : 32)); }

template <bool Fixed>
__global__ void no_fence(int* parts, unsigned* tickets, int* out) {
    parts[blockIdx.x] = blockIdx.x;
    if (Fixed) __threadfence();
    if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
    for (unsigned b = 0; b < gridDim.x; ++b) *out += parts[b];
}
CASE(no_fence) { no_fence<Fixed><<<3, 1>>>(zeros(3), zeros<unsigned>(1), zeros(1)); }

template <bool Fixed>
__global__ void tile_load(const float* in, float* out) {
    __shared__ float As[8][8];
    As[threadIdx.y][threadIdx.x] = in[threadIdx.y * 8 + threadIdx.x];
    if (Fixed) __syncthreads();
    out[threadIdx.y * 8 + threadIdx.x] = As[threadIdx.x][threadIdx.y];
}
CASE(tile_load) { tile_load<Fixed><<<1, dim3(8, 8)>>>(zeros<float>(64), zeros<float>(64)); }

template <bool Fixed>
__global__ void next_tile(const float* in, float* out, int tiles) {
    __shared__ float tile[64];
    float sum = 0;
    for (int t = 0; t < tiles; ++t) {
        tile[threadIdx.x] = in[t * 64 + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < 64; ++k) sum += tile[k];
        if (Fixed) __syncthreads();
    }
    out[threadIdx.x] = sum;
}
CASE(next_tile) { next_tile<Fixed><<<1, 64>>>(zeros<float>(64 * 6), zeros<float>(64), 6); }

template <bool Fixed>
__global__ void tree(int* out) {
    __shared__ int sums[128];
    sums[threadIdx.x] = threadIdx.x;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
        if (Fixed) __syncthreads();
    }
    if (threadIdx.x == 0) *out = sums[0];
}
CASE(tree) { tree<Fixed><<<1, 128>>>(zeros(1)); }

template <bool Fixed>
__global__ void one_line(int* out) {
    __shared__ int sums[64];
    sums[threadIdx.x] = threadIdx.x;
    __syncthreads();
    for (unsigned back = 1; back < blockDim.x; back *= 2) {
        if (!Fixed && threadIdx.x >= back) sums[threadIdx.x] += sums[threadIdx.x - back];
        if (Fixed) {
            int left = threadIdx.x >= back ? sums[threadIdx.x - back] : 0;
            __syncthreads();
            sums[threadIdx.x] += left;
        }
        __syncthreads();
    }
    out[threadIdx.x] = sums[threadIdx.x];
}
CASE(one_line) { one_line<Fixed><<<1, 64>>>(zeros(64)); }

template <bool Fixed>
__global__ void in_step(int* out) {
    __shared__ int slots[32];
    slots[threadIdx.x] = threadIdx.x;
    if (Fixed) __syncwarp();
    out[threadIdx.x] = slots[threadIdx.x ^ 1];
}
CASE(in_step) { in_step<Fixed><<<1, 32>>>(zeros(32)); }

template <bool Fixed>
__global__ void stale_bins(int* out) {
    __shared__ int bins[32];
    if (Fixed) bins[threadIdx.x] = 0;
    if (Fixed) __syncthreads();
    atomicAdd(&bins[threadIdx.x / 2], 1);
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x];
}
CASE(stale_bins) { stale_bins<Fixed><<<1, 32>>>(zeros(32)); }

template <bool Fixed>
__global__ void early_return(const int* in, int* out, int n) {
    __shared__ int tile[64];
    if (!Fixed && threadIdx.x >= n) return;
    tile[threadIdx.x] = threadIdx.x < n ? in[threadIdx.x] : 0;
    __syncthreads();
    if (threadIdx.x < n) out[threadIdx.x] = tile[63 - threadIdx.x];
}
CASE(early_return) { early_return<Fixed><<<1, 64>>>(zeros(50), zeros(50), 50); }

template <bool Fixed>
__global__ void guarded_load(const int* in, int* out, int n) {
    __shared__ int tile[64];
    if (threadIdx.x < n) tile[threadIdx.x] = in[threadIdx.x];
    if (Fixed && threadIdx.x >= n) tile[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(out, tile[threadIdx.x]);
}
CASE(guarded_load) { guarded_load<Fixed><<<1, 64>>>(zeros(50), zeros(1), 50); }

template <bool Fixed>
__global__ void own_counts(const int* in, int* out) {
    int counts[8];
    for (int k = 0; Fixed && k < 8; ++k) counts[k] = 0;
    for (int k = 0; k < 4; ++k) counts[in[k]] += 1;
    out[threadIdx.x] = counts[in[4]];
}
CASE(own_counts) { own_counts<Fixed><<<1, 32>>>(zeros(5), zeros(32)); }

__global__ void unset_sum(const float* in, float* out, int n) {
    float sum;
    for (int k = 0; k < n; ++k) sum += in[k];
    out[threadIdx.x] = sum;
}
__global__ void set_sum(const float* in, float* out, int n) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[k];
    out[threadIdx.x] = sum;
}
CASE(unset_sum) { (Fixed ? set_sum : unset_sum)<<<1, 32>>>(zeros<float>(10), zeros<float>(32), 10); }

template <bool Fixed>
__global__ void own_overrun(const int* in, int* out, int n) {
    int first[Fixed ? 5 : 4] = {};
    int second[8] = {};
    for (int k = 0; k < n; ++k) first[k] = in[k];
    second[in[0]] = 1;
    out[threadIdx.x] = first[in[1]] + second[in[2]];
}
CASE(own_overrun) { own_overrun<Fixed><<<1, 32>>>(zeros(5), zeros(32), 5); }

template <bool Fixed>
__global__ void two_externs(int* out) {
    extern __shared__ int high[];
    extern __shared__ int second[];
    int* low = Fixed ? high + blockDim.x : second;
    high[threadIdx.x] = 5;
    low[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = high[threadIdx.x ^ 1] - low[threadIdx.x ^ 1];
}
CASE(two_externs) { two_externs<Fixed><<<1, 32, 64 * sizeof(int)>>>(zeros(32)); }

template <bool Fixed>
__global__ void plus_for_times(int* out, int n) {
    int i = Fixed ? global_index() : blockIdx.x + blockDim.x + threadIdx.x;
    if (i < n) out[i] = i;
}
CASE(plus_for_times) { plus_for_times<Fixed><<<4, 64>>>(zeros(256), 256); }

template <bool Fixed>
__global__ void wide_steps(int* out, int n) {
    int i = blockIdx.x * (Fixed ? blockDim.x : 128) + threadIdx.x;
    if (i < n) out[i] = i;
}
CASE(wide_steps) { wide_steps<Fixed><<<8, 64>>>(zeros(500), 500); }

template <bool Fixed>
__global__ void from_one(int* out, int n) {
    int i = global_index() + (Fixed ? 0 : 1);
    if (i < n) out[i] = i;
}
CASE(from_one) { from_one<Fixed><<<2, 64>>>(zeros(100), 100); }

template <bool Fixed>
__global__ void no_guard(int* out, int n) {
    if (!Fixed || global_index() < n) out[global_index()] = n;
}
CASE(no_guard) { no_guard<Fixed><<<2, 64>>>(zeros(100), 100); }

template <bool Fixed>
__global__ void short_tile(int* out) {
    __shared__ int tile[Fixed ? 64 : 48];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x ^ 1];
}
CASE(short_tile) { short_tile<Fixed><<<1, 64>>>(zeros(64)); }

template <bool Fixed>
__global__ void split_barrier(int* out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        if (!Fixed) __syncthreads();
    }
    if (Fixed) __syncthreads();
    out[64 + threadIdx.x] = 2;
}
CASE(split_barrier) { split_barrier<Fixed><<<1, 64>>>(zeros(128)); }

template <bool Fixed>
__global__ void half_mask(int* out) {
    out[threadIdx.x] = 1 + __shfl_xor_sync(Fixed ? 0xffffffff : 0xffff, threadIdx.x, 16);
}
CASE(half_mask) { half_mask<Fixed><<<1, 32>>>(zeros(32)); }
