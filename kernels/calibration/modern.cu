// What bench_calibrate runs on sm_90. Each kernel stores the cycles that one step of its chain takes.
// warpwatch: --grid 1 --block 32
#include <cooperative_groups.h>

constexpr int kSteps = 256;

template <class Step>
__device__ void time_steps(float* cycles, Step step) {
    for (int pass = 0; pass < 2; ++pass) {  // the first warms the caches
        long long start = clock64();
#pragma unroll 16
        for (int k = 0; k < kSteps; ++k) step(k);
        if (threadIdx.x + blockIdx.x == 0) *cycles = float(clock64() - start) / kSteps;
    }
}

__device__ unsigned in_shared(const void* pointer) {
    return __cvta_generic_to_shared(pointer);
}

__device__ void multiply(float* d, unsigned x) {
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(x));
}

__device__ void wait_for(unsigned long long* barrier, int phase) {
    asm volatile(
        "{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1; @!done bra again; }" ::"r"(
            in_shared(barrier)),
        "r"(phase % 2)
        : "memory");
}

__device__ void set_up(unsigned long long* barrier) {
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(in_shared(barrier)));
    __syncthreads();
}

__global__ void mma_latency(float* out) {
    float d[4] = {};
    time_steps(out, [&](int) { multiply(d, threadIdx.x); });
    if (d[0] == 7.0f) out[0] = 0;
}

// Eight products that do not wait for each other, as are the next.
__global__ void mma_issue(float* out) {
    float d[8][4];
    for (int i = 0; i < 32; ++i) d[i / 4][i % 4] = i;
    time_steps(out, [&](int) {
        for (float* one : d) multiply(one, threadIdx.x);
    });
    for (float* one : d)
        if (one[0] == 0.7f) out[0] = 0;
}

__global__ void mma_f64_issue(float* out) {
    double d[8][2];
    for (int i = 0; i < 16; ++i) d[i / 2][i % 2] = i;
    const double x = threadIdx.x;
    time_steps(out, [&](int) {
        for (double* one : d)
            asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%2}, {%0,%1};"
                         : "+d"(one[0]), "+d"(one[1])
                         : "d"(x));
    });
    for (double* one : d)
        if (one[0] == 0.7) out[0] = 0;
}

// `Count` products of 64 columns, and then a wait.
template <int Count>
__global__ void wgmma_group(float* out) {
    __shared__ __align__(1024) char tile[8192];
    const unsigned long long place = 1ULL << 62 | 64ULL << 32 | 1 << 16 | in_shared(tile) / 16;
    float d[32] = {};
#define EIGHT(at)                                                                                     \
    "+f"(d[at]), "+f"(d[at + 1]), "+f"(d[at + 2]), "+f"(d[at + 3]), "+f"(d[at + 4]), "+f"(d[at + 5]), \
        "+f"(d[at + 6]), "+f"(d[at + 7])
    time_steps(out, [&](int) {
        asm volatile("wgmma.fence.sync.aligned;");
        for (int i = 0; i < Count; ++i) {
            asm volatile(
                "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 "
                "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"
                "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31}, %32, %32, 1, 1, 1, 0, 0;"
                : EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24)
                : "l"(place));
        }
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");
    });
    if (d[0] == 7.0f) out[0] = 0;
}

__global__ void mbarrier_latency(float* out) {
    __shared__ unsigned long long barrier;
    set_up(&barrier);
    time_steps(out, [&](int k) {
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(in_shared(&barrier)) : "memory");
        wait_for(&barrier, k);
    });
}

// From L2, and with a wait.
__global__ void bulk_copy(float* out, const float* zeros) {
    __shared__ unsigned long long barrier;
    __shared__ float4 tile;
    set_up(&barrier);
    time_steps(out, [&](int k) {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared.b64 _, [%0], 16;"
            "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], 16, [%0];" ::"r"(
                in_shared(&barrier)),
            "r"(in_shared(&tile)), "l"(zeros)
            : "memory");
        wait_for(&barrier, k);
    });
}

__global__ void __cluster_dims__(2, 1, 1) cluster_barrier_latency(float* out) {
    time_steps(out, [](int) { cooperative_groups::this_cluster().sync(); });
}

__global__ void __cluster_dims__(2, 1, 1) cluster_shared_latency(float* out) {
    __shared__ unsigned next;
    unsigned address = 0;
    asm("mapa.shared::cluster.u32 %0, %1, 1;" : "=r"(address) : "r"(in_shared(&next)));
    next = address;
    cooperative_groups::this_cluster().sync();
    if (blockIdx.x == 0)
        time_steps(out, [&](int) { asm volatile("ld.volatile.shared::cluster.u32 %0, [%0];" : "+r"(address)); });
    cooperative_groups::this_cluster().sync();
    if (address == 7) out[0] = 0;
}
