// Kernels whose control flow is awkward for probes. Each writes one word per thread.
// warpwatch: --grid 2 --block 70

__device__ int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void lane_zero_exits(int* out) {
    __shared__ int values[1024];
    if (threadIdx.x % 32 == 0) return;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[thread_number()] = values[threadIdx.x | 1];
}

__global__ void lane_zero_diverges(volatile int* out) {
    if (threadIdx.x % 32 != 0) {
#pragma unroll 1
        for (int k = 0; k < threadIdx.x % 5; ++k) out[thread_number()] += k + 1;
    }
    out[thread_number()] += 100;
}

__device__ __noinline__ int fibonacci(int n) {
    if (n < 2) return n;
    return fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void recursion(int* out) { out[thread_number()] = fibonacci(threadIdx.x % 7); }

__device__ __noinline__ int meet(int value) {
    __shared__ int values[1024];
    values[threadIdx.x] = value;
    __syncthreads();
    return values[blockDim.x - 1 - threadIdx.x];
}

__global__ void barrier_in_call(int* out) { out[thread_number()] = meet(threadIdx.x); }

__device__ __noinline__ int twice(int x) { return 2 * x; }
__device__ __noinline__ int squared(int x) { return x * x; }
__device__ int (*operations[2])(int) = {twice, squared};

__global__ void call_through_pointer(int* out) { out[thread_number()] = operations[threadIdx.x % 2](threadIdx.x); }

__device__ __noinline__ void stop_if(bool stop) {
    if (stop) asm volatile("exit;");
}

__global__ void exit_in_call(int* out) {
    stop_if(threadIdx.x % 3 == 0);
    out[thread_number()] = 1;
}

__device__ __forceinline__ void add_if_odd(volatile int* to) {
    if (threadIdx.x % 2 == 1) {
        *to += 1;
    }
}

__global__ void inlined(int* out) {
    add_if_odd(out + thread_number());
    __syncthreads();
}

__global__ void counting_barrier(int* out) { out[thread_number()] = __syncthreads_count(threadIdx.x % 3 == 0); }

__global__ void return_in_loop(volatile int* out) {
#pragma unroll 1
    for (int k = 0; k < 6; ++k) {
        if (k % 2 == threadIdx.x % 2) {
            if (threadIdx.x % 8 == k) return;
            out[thread_number()] += k;
        }
        out[thread_number()] += 10;
    }
}

__global__ void jump_table(int* out) {
    int value;
    asm volatile(
        "{\n"
        "table: .branchtargets zero, one, two;\n"
        "brx.idx %1, table;\n"
        "zero: mov.u32 %0, 10; bra done;\n"
        "one: mov.u32 %0, 20; bra done;\n"
        "two: mov.u32 %0, 30;\n"
        "done:\n"
        "}"
        : "=r"(value)
        : "r"(threadIdx.x % 3));
    out[thread_number()] = value;
}
