// Kernels that read the same data many times.
#include <mma.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

template <bool LanesGoDown>
__global__ void product(float* c, const float* a, const float* b, int n) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    int row = LanesGoDown ? x : y, column = LanesGoDown ? y : x;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// Each thread makes Each × Each results.
template <int Each>
__global__ void product_in_tiles(float* c, const float* a, const float* b, int n) {
    __shared__ float as[16 * Each][16], bs[16][16 * Each];
    int row = blockIdx.y * 16 * Each, column = blockIdx.x * 16 * Each, x = threadIdx.x, y = threadIdx.y;
    float sums[Each][Each] = {};
    for (int first = 0; first < n; first += 16) {
        for (int i = 0; i < Each; ++i) {
            as[y + 16 * i][x] = a[(row + y + 16 * i) * n + first + x];
            bs[y][x + 16 * i] = b[(first + y) * n + column + x + 16 * i];
        }
        __syncthreads();
        for (int k = 0; k < 16; ++k) {
            for (int i = 0; i < Each; ++i) {
                for (int j = 0; j < Each; ++j) sums[i][j] += as[y * Each + i][k] * bs[k][x * Each + j];
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < Each; ++i) {
        for (int j = 0; j < Each; ++j) c[(row + y * Each + i) * n + column + x * Each + j] = sums[i][j];
    }
}

// Each warp makes Each × Each fragments.
template <int Each>
__global__ void product_of_halves(float* c, const half* a, const half* b, int n) {
    using namespace nvcuda::wmma;
    int row = blockIdx.y * 16 * Each, column = INDEX / 32 * 16 * Each;
    fragment<accumulator, 16, 16, 16, float> sums[Each][Each];
    for (auto& line : sums) {
        for (auto& sum : line) fill_fragment(sum, 0);
    }
    for (int k = 0; k < n; k += 16) {
        fragment<matrix_a, 16, 16, 16, half, row_major> left[Each];
        fragment<matrix_b, 16, 16, 16, half, col_major> right[Each];
        for (int i = 0; i < Each; ++i) {
            load_matrix_sync(left[i], a + (row + 16 * i) * n + k, n);
            load_matrix_sync(right[i], b + (column + 16 * i) * n + k, n);
        }
        for (int i = 0; i < Each; ++i) {
            for (int j = 0; j < Each; ++j) mma_sync(sums[i][j], left[i], right[j], sums[i][j]);
        }
    }
    for (int i = 0; i < Each; ++i) {
        for (int j = 0; j < Each; ++j)
            store_matrix_sync(c + (row + 16 * i) * n + column + 16 * j, sums[i][j], n, mem_row_major);
    }
}

__constant__ float weights[256];

template <bool FromConstants>
__global__ void blur(float* out, const float* in, const float* filter, int n) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    float sum = 0;
    for (int j = 0; j < 7; ++j) {
        for (int i = 0; i < 7; ++i)
            sum += in[(y + j) * (n + 32) + x + i] * (FromConstants ? weights[j * 7 + i] : filter[j * 7 + i]);
    }
    out[y * n + x] = sum;
}

__global__ void blur_in_tile(float* out, const float* in, int n) {
    __shared__ float tile[14][38];
    for (int at = threadIdx.y * 32 + threadIdx.x; at < 14 * 38; at += 256)
        tile[at / 38][at % 38] = in[(blockIdx.y * 8 + at / 38) * (n + 32) + blockIdx.x * 32 + at % 38];
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < 7; ++j) {
        for (int i = 0; i < 7; ++i) sum += tile[threadIdx.y + j][threadIdx.x + i] * weights[j * 7 + i];
    }
    out[(blockIdx.y * 8 + threadIdx.y) * n + blockIdx.x * 32 + threadIdx.x] = sum;
}

__global__ void diffuse(float* out, const float* in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, at = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
    out[at] = 0.2f * (in[at] + in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

template <bool FromConstants>
__global__ void translate(float* out, const float* table) {
    unsigned state = INDEX * 2654435761u;
    float sum = 0;
    for (int k = 0; k < 32; ++k) {
        state = state * 1664525 + 1013904223;
        sum += FromConstants ? weights[state >> 24] : table[state >> 24];
    }
    out[INDEX] = sum;
}

__global__ void search(int* found, const int* sorted, int n) {
    int key = INDEX * 2654435761u % n, low = 0;
    for (int step = n / 2; step > 0; step /= 2) {
        if (sorted[low + step] <= key) low += step;
    }
    found[INDEX] = low;
}

__device__ float pull(float4 own, float4 other) {
    float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    float inverse = rsqrtf(x * x + y * y + z * z + 0.01f);
    return other.w * inverse * inverse * inverse * (x + y + z);
}

template <bool InTiles>
__global__ void attract(float* out, const float4* bodies, int n) {
    __shared__ float4 tile[128];
    float4 own = bodies[INDEX];
    float sum = 0;
    for (int first = 0; first < n; first += 128) {
        if (InTiles) {
            __syncthreads();
            tile[threadIdx.x] = bodies[first + threadIdx.x];
            __syncthreads();
        }
        for (int k = 0; k < 128; ++k) sum += pull(own, InTiles ? tile[k] : bodies[first + k]);
    }
    out[INDEX] = sum;
}
