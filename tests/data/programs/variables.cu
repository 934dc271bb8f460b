// Every kind of variable, changed by kernels that must each take effect exactly once.
#include <cstdio>
#include <cstdlib>

__constant__ int factors[2];
__device__ int total = 100;
__managed__ int launches;

namespace {

__global__ void accumulate(int* values, const int* also_total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] += factors[i % 2];
    if (i == 0) {
        total += 1;
        launches += *static_cast<const volatile int*>(also_total) - 100;
    }
}

}  // namespace

__global__ void greet(int number) { printf("the GPU got %d, and total is %d\n", number, total); }

int main(int, char** argv) {
    int typed = 0, host[2] = {3, 5}, *values, *also_total;
    if (scanf("%d", &typed) != 1) return 1;
    cudaMemcpyToSymbol(factors, host, sizeof host);
    cudaGetSymbolAddress(reinterpret_cast<void**>(&also_total), total);
    cudaMallocManaged(&values, 64 * sizeof(int));
    for (int i = 0; i < 64; ++i) values[i] = i;
    for (int block : {32, 33}) accumulate<<<2, block>>>(values, also_total, 64);
    greet<<<1, 1>>>(typed);
    cudaDeviceSynchronize();
    printf("%d %d %d %s\n", values[0], values[63], launches, argv[2]);
    return atoi(argv[1]);
}
