// Checks the runtime's answers, and prints each that is not as expected. The real one must pass too.
#include <cstdio>
#include <cstring>

#define EXPECT(condition) \
    if (!(condition)) printf("line %d: %s\n", __LINE__, #condition)

__global__ void increment(int* values) { values[threadIdx.x] += 1; }
__device__ int table[4];

void check_memory() {
    int host[8] = {1, 2, 3, 4, 5, 6, 7, 8}, *device, *pinned, *mapped, back[8] = {};
    size_t pitch = 0, bytes = 0;
    EXPECT(cudaMalloc(&device, size_t{1} << 46) == cudaErrorMemoryAllocation);
    EXPECT(cudaPeekAtLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaErrorMemoryAllocation);
    EXPECT(cudaGetLastError() == cudaSuccess);
    EXPECT(cudaMallocPitch(&device, &pitch, 16, 2) == cudaSuccess && pitch == 512);
    cudaMemcpy2D(device, pitch, host, 16, 16, 2, cudaMemcpyHostToDevice);
    increment<<<1, 4>>>(device + pitch / sizeof(int));
    cudaMemcpy2D(back, 16, device, pitch, 16, 2, cudaMemcpyDefault);
    EXPECT(back[3] == 4 && back[4] == 6);
    EXPECT(cudaMemcpy(back, device + 255, sizeof back, cudaMemcpyDeviceToHost) == cudaErrorInvalidValue);
    EXPECT(cudaFree(device) == cudaSuccess && cudaFree(device) == cudaErrorInvalidValue);

    cudaHostAlloc(&pinned, sizeof host, cudaHostAllocMapped);
    memcpy(pinned, host, sizeof host);
    cudaHostGetDevicePointer(&mapped, pinned, 0);
    increment<<<1, 8>>>(mapped);
    cudaDeviceSynchronize();
    cudaPointerAttributes attributes;
    EXPECT(pinned[7] == 9 && cudaPointerGetAttributes(&attributes, pinned) == cudaSuccess &&
           attributes.type == cudaMemoryTypeHost);
    EXPECT(cudaFreeHost(pinned) == cudaSuccess);

    EXPECT(cudaGetSymbolSize(&bytes, table) == cudaSuccess && bytes == 16);
    EXPECT(cudaMemcpyToSymbol(table, host, sizeof host) == cudaErrorInvalidValue);
    cudaGetLastError();
}

void check_launches() {
    int *device, blocks = 0;
    cudaMalloc(&device, 4096);
    for (dim3 grid : {dim3(0), dim3(1, 65536)}) {
        increment<<<grid, 1>>>(device);
        EXPECT(cudaGetLastError() ==
               (CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration));
    }
    increment<<<1, 1, 50000>>>(device);
    EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
    cudaFuncSetAttribute(increment, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);

    cudaStream_t stream;
    cudaEvent_t start, stop;
    float milliseconds = 0;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start, stream);
    increment<<<1, 1, 50000, stream>>>(device);
    cudaEventRecord(stop, stream);
    EXPECT(cudaEventSynchronize(stop) == cudaSuccess && cudaGetLastError() == cudaSuccess);
    EXPECT(cudaEventElapsedTime(&milliseconds, start, stop) == cudaSuccess && milliseconds > 0);

    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, increment, 256, 0);
    EXPECT(properties.warpSize == 32 && blocks == properties.maxThreadsPerMultiProcessor / 256);
    EXPECT(cudaSetDevice(99) == cudaErrorInvalidDevice);
    EXPECT(strcmp(cudaGetErrorString(cudaErrorInvalidDevice), "invalid device ordinal") == 0);
}

int main() {
    check_memory();
    EXPECT(cudaDeviceReset() == cudaSuccess);
    check_launches();
    puts("checked");
}
