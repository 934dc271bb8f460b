// Ways through global memory.
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__device__ unsigned scramble(unsigned x) {
    x *= 0x9E3779B1u;
    x ^= x >> 15;
    return x * 0x85EBCA6Bu >> 4;
}

__global__ void saxpy(float* y, const float* x, int n, int step, int shift) {
    int i = INDEX;
    if (i < n) y[i * step + shift] += 2.0f * x[i * step + shift];
}

struct Body {
    float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void drift_structs(float* bodies) {
    Body& body = reinterpret_cast<Body*>(bodies)[INDEX];
    body.x += 0.01f * body.vx;
}

__global__ void drift_arrays(float* x, const float* vx) { x[INDEX] += 0.01f * vx[INDEX]; }

__global__ void turn_directly(float* out, const float* in, int n) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8) out[x * n + y + j] = in[(y + j) * n + x];
}

template <int Padding>
__global__ void turn_in_tile(float* out, const float* in, int n) {
    __shared__ float tile[32][32 + Padding];
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
    __syncthreads();
    x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8) out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
}

__global__ void row_by_thread(float* y, const float* a, const float* x, int columns) {
    float sum = 0;
    for (int k = 0; k < columns; ++k) sum += a[INDEX * columns + k] * x[k];
    y[INDEX] = sum;
}

__global__ void row_by_warp(float* y, const float* a, const float* x, int columns) {
    int row = INDEX / 32;
    float sum = 0;
    for (int k = threadIdx.x % 32; k < columns; k += 32) sum += a[row * columns + k] * x[k];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0) y[row] = sum;
}

// With `sorted`, neighbouring threads take neighbouring elements.
__global__ void gather(float* out, const float* table, const unsigned* keys, unsigned mask, int sorted) {
    unsigned key = keys[INDEX];
    out[INDEX] = table[(sorted ? key : scramble(key)) & mask];
}

__global__ void scatter(float* table, const float* in, const unsigned* keys, unsigned mask, int sorted) {
    unsigned key = keys[INDEX];
    table[(sorted ? key : key * 0x9E3779B1u) & mask] = in[INDEX];
}

__global__ void paint_channel(unsigned char* pixels) { pixels[INDEX * 4 + 3] = 255; }
__global__ void paint_pixel(unsigned* pixels) { pixels[INDEX] = 0xFF000000; }

__global__ void brighten_bytes(unsigned char* out, const unsigned char* in) { out[INDEX] = in[INDEX] | 16; }
__global__ void brighten_words(uint4* out, const uint4* in) {
    uint4 v = in[INDEX];
    out[INDEX] = {v.x | 0x10101010, v.y | 0x10101010, v.z | 0x10101010, v.w | 0x10101010};
}

__global__ void halve_singly(float* out, const float* in, int n) {
    for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) out[i] = 0.5f * in[i];
}

__global__ void halve_by_eights(float* __restrict__ out, const float* __restrict__ in, int n) {
    for (int i = blockIdx.x * blockDim.x * 8 + threadIdx.x; i < n; i += gridDim.x * blockDim.x * 8) {
        float held[8];
        for (int k = 0; k < 8; ++k) held[k] = in[i + k * blockDim.x];
        for (int k = 0; k < 8; ++k) out[i + k * blockDim.x] = 0.5f * held[k];
    }
}

__global__ void sum_in_memory(float* out, const float* in, int n, int rows) {
    for (int row = 0; row < rows; ++row) out[INDEX] += in[row * n + INDEX];
}

__global__ void sum_in_register(float* out, const float* in, int n, int rows) {
    float sum = 0;
    for (int row = 0; row < rows; ++row) sum += in[row * n + INDEX];
    out[INDEX] = sum;
}
