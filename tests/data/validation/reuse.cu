// Kernels that read the same data many times.
#include <mma.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

template <bool BIsTransposed>
__global__ void gemm(float* c, const float* a, const float* b, int n) {
    int column = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * (BIsTransposed ? b[column * n + k] : b[k * n + column]);
    c[row * n + column] = sum;
}

// Each thread makes Rows results of one column.
template <int Rows>
__global__ void gemm_in_tiles(float* c, const float* a, const float* b, int n) {
    __shared__ float as[32][32], bs[32][32];
    int x = threadIdx.x, y = threadIdx.y * Rows, row = blockIdx.y * 32 + y, column = blockIdx.x * 32 + x;
    float sums[Rows] = {};
    for (int first = 0; first < n; first += 32) {
        for (int i = 0; i < Rows; ++i) {
            as[y + i][x] = a[(row + i) * n + first + x];
            bs[y + i][x] = b[(first + y + i) * n + column];
        }
        __syncthreads();
        for (int k = 0; k < 32; ++k) {
            for (int i = 0; i < Rows; ++i) sums[i] += as[y + i][k] * bs[k][x];
        }
        __syncthreads();
    }
    for (int i = 0; i < Rows; ++i) c[(row + i) * n + column] = sums[i];
}

// Sixteen warps make a tile of 64 × 64.
template <int Padding>
__global__ void gemm_of_halves(float* c, const half* a, const half* b, int n) {
    using namespace nvcuda::wmma;
    __shared__ __align__(32) half as[64][64 + Padding], bs[64][64 + Padding];
    int row = threadIdx.x / 128 * 16, column = threadIdx.x / 32 % 4 * 16, y = threadIdx.x / 8,
        x = threadIdx.x % 8 * 8;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0);
    for (int first = 0; first < n; first += 64) {
        *(uint4*)&as[y][x] = *(const uint4*)&a[(blockIdx.y * 64 + y) * n + first + x];
        *(uint4*)&bs[y][x] = *(const uint4*)&b[(first + y) * n + blockIdx.x * 64 + x];
        __syncthreads();
        for (int k = 0; k < 64; k += 16) {
            fragment<matrix_a, 16, 16, 16, half, row_major> left;
            fragment<matrix_b, 16, 16, 16, half, row_major> right;
            load_matrix_sync(left, &as[row][k], 64 + Padding);
            load_matrix_sync(right, &bs[k][column], 64 + Padding);
            mma_sync(sum, left, right, sum);
        }
        __syncthreads();
    }
    store_matrix_sync(c + (blockIdx.y * 64 + row) * n + blockIdx.x * 64 + column, sum, n, mem_row_major);
}

__constant__ float taps[64];

template <bool FromConstants>
__global__ void filter(float* out, const float* in, const float* own_taps, int count) {
    float sum = 0;
    for (int k = 0; k < count; ++k) sum += in[INDEX + k] * (FromConstants ? taps[k] : own_taps[k]);
    out[INDEX] = sum;
}

// Lanes use one polynomial, or `kinds` different ones.
__global__ void evaluate(float* values, int kinds) {
    float x = values[INDEX], sum = 0;
    for (int k = 0; k < 8; ++k) sum = sum * x + taps[threadIdx.x % kinds * 8 + k];
    values[INDEX] = sum;
}

// A thread makes `depth` cells, one above another.
__global__ void laplace(float* out, const float* in, int n, int depth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int at = ((blockIdx.z * depth + 1) * n + y) * n + x;
    float below = in[at - n * n], here = in[at];
    for (int z = 0; z < depth; ++z, at += n * n) {
        float above = in[at + n * n];
        out[at] = below + above + in[at - 1] + in[at + 1] + in[at - n] + in[at + n] - 6 * here;
        below = here, here = above;
    }
}

template <bool ByFeature>
__global__ void nearest(int* out, const float* points, const float* centres, int n) {
    float least = 1e30f;
    for (int c = 0; c < 8; ++c) {
        float distance = 0;
        for (int f = 0; f < 16; ++f) {
            float gap = points[ByFeature ? f * n + INDEX : INDEX * 16 + f] - centres[c * 16 + f];
            distance += gap * gap;
        }
        if (distance < least) least = distance, out[INDEX] = c;
    }
}

// Every block reads the same `n` values.
__global__ void rank_among(int* out, const int* values, int n) {
    int below = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) below += values[i] < blockIdx.x;
    out[INDEX] = below;
}
