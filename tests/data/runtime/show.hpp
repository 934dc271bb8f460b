// The programs of this folder print what the runtime answers. NAME.txt is what NAME.cu printed on an H100.
// A first line of "// nvcc: FLAG" says how to build one.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

/// Also shows what the call left for cudaGetLastError, if that is not what it returned.
inline void show(const char* call, cudaError_t status) {
    const cudaError_t last = cudaGetLastError();
    printf("%s: %s", call, cudaGetErrorName(status));
    printf(last == status ? "\n" : ", then %s\n", cudaGetErrorName(last));
}

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) show(#__VA_ARGS__, (__VA_ARGS__, cudaPeekAtLastError()))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
/// A call, and a result of it.
#define GIVES(call, result) (show(#call, call), printf("    %s = %lld\n", #result, (long long)(result)))
#define SECTION(name) (puts("== " #name), name(), cudaDeviceReset())

constexpr cudaMemcpyKind kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost,
                         kAcross = cudaMemcpyDeviceToDevice, kAny = cudaMemcpyDefault;

inline int fetched(const int* on_device) {
    int value = -1;
    cudaMemcpy(&value, on_device, sizeof value, kAny);
    return value;
}

inline int* zeros(size_t count) {
    int* on_device = nullptr;
    cudaMalloc(&on_device, count * sizeof(int));
    cudaMemset(on_device, 0, count * sizeof(int));
    cudaDeviceSynchronize();
    return on_device;
}

/// Of some bytes on the device.
inline unsigned digest(const void* on_device, size_t bytes) {
    unsigned char* copy = (unsigned char*)malloc(bytes);
    cudaMemcpy(copy, on_device, bytes, kAny);
    unsigned sum = 0;
    for (size_t i = 0; i < bytes; ++i) sum = sum * 31 + copy[i];
    free(copy);
    return sum;
}

/// On the device, the same on every run. As halves or floats, they are ordinary numbers.
inline unsigned* scattered(size_t words) {
    unsigned *copy = (unsigned*)malloc(4 * words), *on_device = nullptr;
    for (unsigned i = 0; i < words; ++i) copy[i] = ((i + 1) * 2654435761u >> 3) * 40503u & 0x87FF87FF | 0x38003800;
    cudaMalloc(&on_device, 4 * words);
    cudaMemcpy(on_device, copy, 4 * words, kUp);
    free(copy);
    return on_device;
}
