// Correct programs that look like mistakes.
#include <cooperative_groups.h>

#include "cases.cuh"

float on_host[4096];

__global__ void last_block(int* parts, unsigned* tickets, int* out) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x;
        __threadfence();
        is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x < gridDim.x) atomicAdd(out, parts[threadIdx.x]);
    if (is_last && threadIdx.x == 0) *tickets = 0;
}
CASE(last_block) { last_block<<<40, 64>>>(fresh(40), zeros<unsigned>(1), zeros(1)); }

__global__ void locked(int* lock, int* total) {
    if (threadIdx.x != 0) return;
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *total += blockIdx.x;
    __threadfence();
    atomicExch(lock, 0);
}
CASE(lock) { locked<<<8, 32>>>(zeros(1), zeros(1)); }

__global__ void look_back(unsigned* tickets, volatile int* ready, int* prefix, int* out) {
    __shared__ unsigned turn;
    __shared__ int before;
    if (threadIdx.x == 0) {
        turn = atomicAdd(tickets, 1);
        while (turn > 0 && ready[turn - 1] == 0) continue;
        __threadfence();
        before = turn > 0 ? prefix[turn - 1] : 0;
        prefix[turn] = before + 32;
        __threadfence();
        ready[turn] = 1;
    }
    __syncthreads();
    out[turn * 32 + threadIdx.x] = before + threadIdx.x;
}
CASE(look_back) { look_back<<<12, 32>>>(zeros<unsigned>(1), zeros(12), fresh(12), fresh(12 * 32)); }

__global__ void grid_sync(int* data, int* out) {
    data[global_index()] = threadIdx.x;
    cooperative_groups::this_grid().sync();
    out[global_index()] = data[255 - global_index()];
}
CASE(grid_sync) {
    int *data = fresh(256), *out = fresh(256);
    void* arguments[] = {&data, &out};
    cudaLaunchCooperativeKernel((void*)grid_sync, 4, 64, arguments);
}

__global__ void same_value(int* found, int* visited) {
    *found = 1;
    if (visited[threadIdx.x % 4] == 0) visited[threadIdx.x % 4] = 1;
}
CASE(same_value) { same_value<<<4, 64>>>(zeros(1), zeros(4)); }

__global__ void peek_first(int* most, float* total) {
    if (global_index() > *most) atomicMax(most, global_index());
    for (int old = __float_as_int(*total), seen = ~old; old != seen;) {
        seen = old;
        old = atomicCAS((int*)total, seen, __float_as_int(__int_as_float(seen) + 1));
    }
}
CASE(peek_first) { peek_first<<<2, 32>>>(zeros(1), zeros<float>(1)); }

__global__ void stencil(const float* in, float* out, int n) {
    int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[y * n + x] = in[y * n + x - 1] + in[(y + 1) * n + x];
}
CASE(border) {
    float* out = fresh<float>(40 * 40);
    stencil<<<dim3(3, 3), dim3(16, 16)>>>(zeros<float>(40 * 40), out, 40);
    cudaMemcpy(on_host, out, 40 * 40 * sizeof(float), cudaMemcpyDeviceToHost);
}

__global__ void part(float* out, int offset, int n) {
    if (offset + global_index() < n) out[offset + global_index()] = 1;
}
CASE(chunks) {
    float* out = fresh<float>(1000);
    for (int offset = 0; offset < 1000; offset += 128) part<<<2, 64>>>(out, offset, 1000);
    cudaMemcpy(on_host, out, 1000 * sizeof(float), cudaMemcpyDeviceToHost);
}
__global__ void add_part(const float* in, float* total, int offset, int n) {
    if (offset + global_index() < n) atomicAdd(total, in[offset + global_index()]);
}
CASE(sum_in_chunks) {
    float *forwards = zeros<float>(1000), *backwards = zeros<float>(1000), *total = zeros<float>(1);
    for (int offset = 0; offset < 1000; offset += 128) add_part<<<2, 64>>>(forwards, total, offset, 1000);
    for (int offset = 896; offset >= 0; offset -= 128) add_part<<<2, 64>>>(backwards, total, offset, 1000);
    add_part<<<2, 64>>>(zeros<float>(1000), total, 0, 128);
}
__global__ void any_set(const float* in, int* verdicts) {
    verdicts[blockIdx.x] = __syncthreads_or(in[global_index()] != 0);
}
CASE(one_for_block) {
    int* verdicts = fresh(256);
    any_set<<<4, 64>>>(zeros<float>(256), verdicts);
    cudaMemcpy(on_host, verdicts, 256 * sizeof(int), cudaMemcpyDeviceToHost);
}
CASE(quarters) {
    float* out = fresh<float>(256);
    part<<<4, 64>>>(out, 0, 256);
    for (int from = 0; from < 256; from += 64)
        cudaMemcpy(on_host + from, out + from, 64 * sizeof(float), cudaMemcpyDeviceToHost);
}
CASE(spare_room) {
    float* out = fresh<float>(1024);
    part<<<8, 64>>>(out, 0, 500);
    cudaMemcpy(on_host, out, 1024 * sizeof(float), cudaMemcpyDeviceToHost);
}

__global__ void pairs(const float* in, float* out, int n) {
    int i = global_index();
    if (2 * i + 1 < n) out[i] = in[2 * i] + in[2 * i + 1];
}
CASE(smaller_output) { pairs<<<4, 64>>>(zeros<float>(512), zeros<float>(512), 512); }

__global__ void chosen(const int* in, int* kept, int* count, int* evens, int n) {
    int i = global_index();
    if (i < n && in[i] == 0 && i < 9) kept[atomicAdd(count, 1)] = i;
    if (i < n && i % 2 == 0) evens[i] = i;
}
CASE(chosen) { chosen<<<2, 64>>>(zeros(128), fresh(128), zeros(1), fresh(128), 128); }

__global__ void rows(float* out, size_t pitch, int width, int height) {
    if (threadIdx.x < width && blockIdx.x < height) out[blockIdx.x * pitch / sizeof(float) + threadIdx.x] += 1;
}
CASE(padded_rows) {
    float* out;
    size_t pitch;
    cudaMallocPitch(&out, &pitch, 50 * sizeof(float), 8);
    cudaMemcpy2D(out, pitch, on_host, 50 * sizeof(float), 50 * sizeof(float), 8, cudaMemcpyHostToDevice);
    rows<<<8, 64>>>(out, pitch, 50, 8);
}

__global__ void unused_halo(int* out, int n) {
    __shared__ int tile[66];
    if (threadIdx.x < n) tile[threadIdx.x + 1] = threadIdx.x;
    __syncthreads();
    volatile int* all = tile;
    int sum = all[threadIdx.x] + all[threadIdx.x + 2];
    out[threadIdx.x] = threadIdx.x > 0 && threadIdx.x < n - 1 ? sum : 0;
}
CASE(unused_halo) { unused_halo<<<1, 64>>>(fresh(64), 60); }

struct Padded {
    char tag;
    double value;
};
__global__ void make(Padded* out) { out[threadIdx.x].tag = 1, out[threadIdx.x].value = 2; }
__global__ void move(const Padded* in, Padded* out) { out[threadIdx.x] = in[threadIdx.x]; }
CASE(padding) {
    Padded* made = fresh<Padded>(32);
    make<<<1, 32>>>(made);
    move<<<1, 32>>>(made, fresh<Padded>(32));
}

__global__ void two_views(float* out) {
    extern __shared__ float numbers[];
    extern __shared__ int words[];
    numbers[threadIdx.x] = 1;
    words[32 + threadIdx.x] = 2;
    __syncthreads();
    out[threadIdx.x] = numbers[threadIdx.x ^ 1] + words[32 + (threadIdx.x ^ 1)];
}
CASE(two_views) { two_views<<<1, 32, 256>>>(fresh<float>(32)); }

__global__ void add_one(int* data) { data[threadIdx.x] += 1; }
CASE(waits) {
    int *managed, *other;
    cudaStream_t stream;
    cudaEvent_t done;
    cudaMallocManaged(&managed, 32 * sizeof(int));
    cudaMallocManaged(&other, 32 * sizeof(int));
    std::memset(managed, 0, 32 * sizeof(int));
    other[0] = 0;
    cudaStreamCreate(&stream);
    cudaEventCreate(&done);
    add_one<<<1, 32, 0, stream>>>(managed);
    cudaEventRecord(done, stream);
    std::printf("%d\n", other[0]);
    cudaEventSynchronize(done);
    std::printf("%d\n", managed[0]);
    add_one<<<1, 32, 0, stream>>>(managed);
    cudaMemcpy(on_host, zeros(1), 4, cudaMemcpyDeviceToHost);
    std::printf("%d\n", managed[0]);
}

CASE(looks) {
    if (cudaMemset(on_host, 0, 4) != cudaSuccess) std::puts("refused");
    cudaMemset(on_host, 0, 4);
    std::puts(cudaGetErrorName(cudaGetLastError()));
}
