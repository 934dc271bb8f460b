// Mistakes in launches, and in the host's own code.
#include <cassert>

#include "cases.cuh"

__global__ void twice(const float* in, float* out, int n) {
    int i = global_index();
    if (i < n) out[i] = 2 * in[i];
}

__global__ void count(int* bins) { atomicAdd(&bins[threadIdx.x % 4], 1); }

float on_host[1000];

CASE(rounds_down) {
    twice<<<Fixed ? (1000 + 255) / 256 : 1000 / 256, 256>>>(zeros<float>(1000), zeros<float>(1000), 1000);
}

template <bool Fixed>
__global__ void add_up(const float* in, float* total, int n) {
    int i = Fixed ? global_index() : blockIdx.x + threadIdx.x;
    if (i < n) atomicAdd(total, in[i]);
}
CASE(short_sum) {
    add_up<true><<<Fixed ? (1000 + 255) / 256 : 1000 / 256, 256>>>(zeros<float>(1000), zeros<float>(1), 1000);
}
CASE(overlapping_sum) { add_up<Fixed><<<4, 256>>>(zeros<float>(1000), zeros<float>(1), 1000); }

template <bool Fixed>
__global__ void add_all(const float* in, float* total) {
    atomicAdd(total, in[Fixed ? global_index() : threadIdx.x]);
}
CASE(first_block_sum) { add_all<Fixed><<<4, 256>>>(zeros<float>(1024), zeros<float>(1)); }

template <bool Fixed>
__global__ void fill_columns(int* image, int width, int height) {
    int x = Fixed ? global_index() : threadIdx.x;
    for (int y = 0; x < width && y < height; ++y) image[y * width + x] = y;
}
CASE(first_block_columns) { fill_columns<Fixed><<<4, 32>>>(zeros(128 * 10), 128, 10); }

template <bool Fixed>
__global__ void by_block(const float* in, float* out) {
    int i = Fixed ? global_index() : blockIdx.x;
    out[i] = in[i];
}
CASE(one_element) { by_block<Fixed><<<1, 64>>>(zeros<float>(64), zeros<float>(64)); }

CASE(no_length) {
    float* out = fresh<float>(1000);
    twice<<<4, 256>>>(zeros<float>(1000), out, Fixed ? 1000 : 0);
    cudaMemcpy(on_host, out, sizeof on_host, cudaMemcpyDeviceToHost);
}

__global__ void paint(int* image, int width, int height) {
    int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) image[y * width + x] = x;
}
CASE(narrow_grid) { paint<<<dim3(Fixed ? 4 : 50 / 16, 3), dim3(16, 16)>>>(zeros(50 * 40), 50, 40); }
CASE(low_grid) { paint<<<dim3(4, Fixed ? 3 : 40 / 16), dim3(16, 16)>>>(zeros(50 * 40), 50, 40); }

__global__ void number(float* out) { out[global_index()] = 1; }
CASE(copied_back) {
    float* out = fresh<float>(640);
    number<<<Fixed ? 10 : 640 / 256 * 4, 64>>>(out);
    cudaMemcpy(on_host, out, 640 * sizeof(float), cudaMemcpyDeviceToHost);
}

CASE(no_memset) {
    int* bins = fresh(4);
    if (Fixed) cudaMemset(bins, 0, 4 * sizeof(int));
    count<<<1, 64>>>(bins);
}

CASE(managed_no_memset) {
    int* bins;
    cudaMallocManaged(&bins, 4 * sizeof(int));
    if (Fixed) cudaMemset(bins, 0, 4 * sizeof(int));
    count<<<1, 64>>>(bins);
    cudaDeviceSynchronize();
}

CASE(size_in_elements) {
    float* in = fresh<float>(1000);
    cudaMemcpy(in, on_host, Fixed ? 1000 * sizeof(float) : 1000, cudaMemcpyHostToDevice);
    twice<<<4, 256>>>(in, zeros<float>(1000), 1000);
}

CASE(back_in_elements) {
    float* out = fresh<float>(640);
    number<<<10, 64>>>(out);
    cudaMemcpy(on_host, out, Fixed ? 640 * sizeof(float) : 640, cudaMemcpyDeviceToHost);
}

__managed__ int answer;
__global__ void give_answer() { answer = 42; }
CASE(managed_variable) {
    give_answer<<<1, 1>>>();
    if (Fixed) cudaDeviceSynchronize();
    std::printf("%d\n", answer);
}

CASE(size_of_pointer) {
    float *in = fresh<float>(1000), *copy = fresh<float>(1000);
    cudaMemcpy(in, on_host, Fixed ? sizeof on_host : sizeof in, cudaMemcpyHostToDevice);
    twice<<<4, 256>>>(in, copy, 1000);
}

CASE(read_too_early) {
    float* out;
    cudaMallocManaged(&out, 64 * sizeof(float));
    number<<<1, 64>>>(out);
    if (Fixed) cudaDeviceSynchronize();
    std::printf("%g\n", out[3]);
}

CASE(other_stream) {
    float* pinned;
    cudaStream_t first, second;
    cudaMallocHost(&pinned, 64 * sizeof(float));
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaMemcpyAsync(pinned, zeros<float>(64), 64 * sizeof(float), cudaMemcpyDeviceToHost, first);
    cudaStreamSynchronize(second);
    if (Fixed) cudaDeviceSynchronize();
    std::printf("%g\n", pinned[3]);
}

__global__ void greet() { printf("hello\n"); }
CASE(unprinted) {
    greet<<<1, 1>>>();
    if (Fixed) cudaDeviceSynchronize();
}

CASE(wrong_direction) {
    cudaMemcpy(on_host, zeros<float>(8), 32, Fixed ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice);
}

CASE(too_many_bytes) {
    cudaMemcpy(fresh<float>(Fixed ? 1000 : 250), on_host, sizeof on_host, cudaMemcpyHostToDevice);
}

CASE(memset_on_host) { cudaMemset(Fixed ? fresh<float>(8) : on_host, 0, 32); }

__constant__ float weights[8];
CASE(symbol_address) {
    if (Fixed) cudaMemcpyToSymbol(weights, on_host, sizeof weights);
    if (!Fixed) cudaMemcpyToSymbol("weights", on_host, sizeof weights);
}

CASE(swapped) {
    float* out = zeros<float>(2048 * 32);
    if (Fixed) number<<<2048, 32>>>(out);
    if (!Fixed) number<<<32, 2048>>>(out);
}

CASE(no_blocks) {
    twice<<<Fixed ? (100 + 255) / 256 : 100 / 256, 256>>>(zeros<float>(100), zeros<float>(100), 100);
}

__global__ void staged(int* out, int each) {
    extern __shared__ int stage[];
    for (int k = 0; k < each; ++k) stage[k * blockDim.x + threadIdx.x] = k;
    __syncthreads();
    out[threadIdx.x] = stage[threadIdx.x ^ 1];
}
CASE(shared_in_elements) { staged<<<1, 64, 64 * (Fixed ? sizeof(int) : 1)>>>(zeros(64), 1); }
CASE(much_shared_in_elements) { staged<<<1, 64, 8192 * (Fixed ? sizeof(int) : 1)>>>(zeros(64), 128); }
CASE(no_shared) { staged<<<1, 64, Fixed ? 64 * sizeof(int) : 0>>>(zeros(64), 1); }
CASE(over_48_kib) {
    if (Fixed) cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
    staged<<<1, 64, 65536>>>(zeros(64), 256);
}

CASE(device_pointer) {
    float* out = zeros<float>(64);
    if (Fixed) cudaMemcpy(on_host, out, sizeof(float), cudaMemcpyDeviceToHost);
    std::printf("%g\n", Fixed ? on_host[0] : out[0]);
}
CASE(host_pointer) { number<<<1, 64>>>(Fixed ? fresh<float>(64) : on_host); }
CASE(null_pointer) { number<<<1, 64>>>(Fixed ? fresh<float>(64) : nullptr); }
CASE(freed_pointer) {
    float* out = fresh<float>(1 << 20);
    if (!Fixed) cudaFree(out);
    number<<<1, 64>>>(out);
}

struct Table {
    float* data;
};
__global__ void through(const Table* table) { table->data[threadIdx.x] = 1; }
CASE(shallow_copy) {
    const Table own{Fixed ? fresh<float>(32) : on_host};
    Table* table = fresh<Table>(1);
    cudaMemcpy(table, &own, sizeof own, cudaMemcpyHostToDevice);
    through<<<1, 32>>>(table);
}

template <class Index>
__global__ void far_rows(char* out, Index width) {
    out[(Index)threadIdx.x * width] = 1;
}
CASE(int_overflow) {
    char* out = fresh<char>(size_t{31} * 80000000 + 1);
    if (Fixed) far_rows<size_t><<<1, 32>>>(out, 80000000);
    if (!Fixed) far_rows<int><<<1, 32>>>(out, 80000000);
}

__global__ void fours(const float* table, float4* out, int width) {
    out[global_index()] = reinterpret_cast<const float4*>(table + blockIdx.x * width)[threadIdx.x];
}
CASE(misaligned) { fours<<<2, 32>>>(zeros<float>(2 * 132), zeros<float4>(64), Fixed ? 132 : 130); }

__global__ void insists(int n) { assert(threadIdx.x < n); }
CASE(assertion) { insists<<<1, 32>>>(Fixed ? 32 : 31); }

__global__ void traps(int n) {
    if (threadIdx.x >= n) __trap();
}
CASE(trap) { traps<<<1, 32>>>(Fixed ? 32 : 31); }
