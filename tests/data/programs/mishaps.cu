// Goes wrong in the way that its argument names.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>

__global__ void count(int* counter) { atomicAdd(counter, 1); }
__global__ void insist(int value) { assert(value == 0); }

int main(int, char** argv) {
    const std::string what = argv[1];
    int *counter, host = 0;
    cudaMalloc(&counter, sizeof(int));
    cudaMemset(counter, 0, sizeof(int));
    for (int i = 0; i < 10000; ++i) count<<<1, 2>>>(counter);
    if (what == "crash") {
        cudaDeviceSynchronize();
        abort();
    }
    if (what == "null") count<<<1, 1>>>(nullptr);
    if (what == "assert") insist<<<1, 1>>>(1);
    if (what == "shared") count<<<1, 1, 50000>>>(counter);
    if (what == "shapes") {
        for (int i = 1; i <= 300; ++i) insist<<<i, 1>>>(0);
    }
    const cudaError_t status = cudaMemcpy(&host, counter, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %s\n", host, cudaGetErrorName(status));
}
