// What the PTX manual and the runtime's reference promise of special registers, barrier forms and failed launches.
#include <cstdio>

#define SPECIAL(name)                                          \
    [] {                                                       \
        unsigned value;                                        \
        asm volatile("mov.u32 %0, %%" name ";" : "=r"(value)); \
        return value;                                          \
    }()

__global__ void registers(int* out) {
    __shared__ int fixed[4];
    fixed[threadIdx.x % 4] = 1;
    __syncthreads();
    if (threadIdx.x != 37) return;
    *out = fixed[*out];
    printf("lane %u, masks %x %x %x %x %x\n", SPECIAL("laneid"), SPECIAL("lanemask_eq"), SPECIAL("lanemask_lt"),
           SPECIAL("lanemask_le"), SPECIAL("lanemask_gt"), SPECIAL("lanemask_ge"));
    printf("shared %u of %u\n", SPECIAL("dynamic_smem_size"), SPECIAL("total_smem_size") % 128);
    printf("ids in range %d %d\n", SPECIAL("warpid") < SPECIAL("nwarpid"), SPECIAL("smid") < SPECIAL("nsmid"));
}

__global__ void barriers(int which, int count) {
    __shared__ int handed;
    const int t = threadIdx.x;
    if (t >= 70) return;
    const int odd = __syncthreads_count(t % 2);
    const int all = __syncthreads_and(t < 70);
    const int any = __syncthreads_or(t == 70);
    if (t >= 64) return;
    if (t < 32) {
        if (t == 0) handed = 42;
        asm volatile("barrier.cta.arrive %0, %1;" ::"r"(which), "r"(count) : "memory");
    } else {
        asm volatile("bar.cta.sync %0, %1;" ::"r"(which), "r"(count) : "memory");
        if (t == 63) printf("barriers %d %d %d %d\n", odd, all, any, handed);
    }
}

__global__ void __launch_bounds__(64) bounded() {}

bool refused_as(cudaError_t before_cuda_13) {
    return cudaGetLastError() == (CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : before_cuda_13);
}

int main() {
    int* out = nullptr;
    cudaMalloc(&out, sizeof *out);
    cudaMemset(out, 0, sizeof *out);
    registers<<<1, 64, 100>>>(out);
    barriers<<<1, 96>>>(15, 64);
    cudaDeviceSynchronize();
    bounded<<<1, 1025>>>();
    const bool threads = refused_as(cudaErrorInvalidConfiguration);
    bounded<<<0, 32>>>();
    const bool empty = refused_as(cudaErrorInvalidConfiguration);
    bounded<<<1, 32, 50000>>>();
    const bool shared = refused_as(cudaErrorInvalidValue);
    bounded<<<1, 65>>>();
    const bool bounds = refused_as(cudaErrorInvalidValue);
    printf("refused %d %d %d %d, then %s\n", threads, empty, shared, bounds, cudaGetErrorName(cudaGetLastError()));
}
