// Thrust, CUB, cooperative groups and cuda::barrier, as introductions use them.
#include <cooperative_groups.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <cstdio>
#include <cub/block/block_reduce.cuh>
#include <cuda/barrier>

__global__ void sum_twice(const int* in, int* sums) {
    using Reduce = cub::BlockReduce<int, 128>;
    __shared__ Reduce::TempStorage storage;
    const int sum = Reduce(storage).Sum(in[blockIdx.x * 128 + threadIdx.x]);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
    cooperative_groups::this_grid().sync();
    if (blockIdx.x == 0 && threadIdx.x == 0) sums[0] += sums[gridDim.x - 1];
}

// Compiled for every kind of group, clusters included.
__device__ __noinline__ void wait_for(cooperative_groups::thread_group group) { group.sync(); }

__global__ void pass_on(int* out) {
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int values[64];
    if (threadIdx.x == 0) init(&barrier, blockDim.x);
    wait_for(cooperative_groups::this_thread_block());
    values[threadIdx.x] = threadIdx.x;
    barrier.arrive_and_wait();
    out[threadIdx.x] = values[63 - threadIdx.x];
}

int main() {
    thrust::device_vector<int> values(10000), sums(64);
    thrust::sequence(values.begin(), values.end(), 9999, -1);
    thrust::sort(values.begin(), values.end());
    printf("%d %d", int(values[1]), thrust::reduce(values.begin(), values.end()));

    int *in = values.data().get(), *out = sums.data().get();
    void* arguments[] = {&in, &out};
    cudaLaunchCooperativeKernel(reinterpret_cast<void*>(sum_twice), 2, 128, arguments);
    printf(" %d", int(sums[0]));
    pass_on<<<1, 64>>>(out);
    thrust::inclusive_scan(values.begin(), values.end(), values.begin());
    printf(" %d %d\n", int(sums[0]), int(values[100]));
}
