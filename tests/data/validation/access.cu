// Ways through global memory.
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS (gridDim.x * blockDim.x)

__global__ void triad(double* a, const double* b, const double* c, int step, int shift) {
    int i = INDEX * step + shift;
    a[i] = b[i] + 3.0 * c[i];
}

// A thread has `each` elements, which lie side by side or a grid apart.
template <bool SideBySide>
__global__ void clamp_some(float* values, int each) {
    for (int k = 0; k < each; ++k) {
        int i = SideBySide ? INDEX * each + k : k * THREADS + INDEX;
        values[i] = fminf(fmaxf(values[i], 0), 6);
    }
}

template <bool InPlanes>
__global__ void grey(float* out, const float* pixels) {
    auto channel = [&](int c) { return InPlanes ? pixels[c * THREADS + INDEX] : pixels[INDEX * 6 + c]; };
    out[INDEX] = 0.299f * channel(0) + 0.587f * channel(1) + 0.114f * channel(2);
}

template <bool DownColumns>
__global__ void add_matrices(float* c, const float* a, const float* b, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int at = DownColumns ? x * n + y : y * n + x;
    c[at] = a[at] + b[at];
}

__global__ void rotate_directly(int* out, const int* in, int n) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    out[x * n + n - 1 - y] = in[y * n + x];
}

template <int Width>
__global__ void rotate_in_tile(int* out, const int* in, int n) {
    __shared__ int tile[32][Width];
    for (int y = threadIdx.y; y < 32; y += 16)
        tile[y][threadIdx.x] = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 16)
        out[(blockIdx.x * 32 + y) * n + n - 32 - blockIdx.y * 32 + threadIdx.x] = tile[31 - threadIdx.x][y];
}

__device__ unsigned hashed(unsigned x) {
    x = (x ^ x >> 16) * 0x7FEB352Du;
    x = (x ^ x >> 15) * 0x846CA68Bu;
    return x ^ x >> 16;
}

// Rows of `width` floats, picked at random.
__global__ void embed(float* out, const float* table, unsigned rows, unsigned width) {
    out[INDEX] = table[hashed(INDEX / width) % rows * width + INDEX % width];
}

// Each row has 8 entries, in a band or anywhere.
__global__ void sparse_product(float* y, const float* values, const float* x, unsigned reach) {
    float sum = 0;
    for (int k = 0; k < 8; ++k)
        sum += values[k * THREADS + INDEX] * x[(INDEX + hashed(INDEX * 8 + k) % reach) % THREADS];
    y[INDEX] = sum;
}

__global__ void reverse_bits(float2* out, const float2* in, int bits) {
    out[bits == 0 ? INDEX : __brev(INDEX) >> (32 - bits)] = in[INDEX];
}

__global__ void mark(short* flags, int step) { flags[INDEX * step] = 1; }

template <class T>
__global__ void move(T* out, const T* in, int n) {
    for (int i = INDEX; i < n; i += THREADS) out[i] = in[i];
}

template <int Each>
__global__ void add_squares(float* out, const float* in, int n) {
    float sum = 0;
#pragma unroll 1
    for (int i = INDEX; i < n; i += Each * THREADS) {
#pragma unroll
        for (int k = 0; k < Each; ++k) sum += in[i + k * THREADS] * in[i + k * THREADS];
    }
    out[INDEX] = sum;
}
