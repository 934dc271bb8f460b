// One warp refills a tile that a warpgroup multiplies by, too early (racy_) or in time (sound_). These need sm_90a.
// warpwatch: --grid 1 --block 160 --n 128
#include <cuda/ptx>

namespace ptx = cuda::ptx;

template <bool WaitsFirst>
__device__ void refill(float* out) {
    __shared__ alignas(128) unsigned tile[64];
    __shared__ uint64_t empty;
    if (threadIdx.x == 0) ptx::mbarrier_init(&empty, 1);
    if (threadIdx.x < 64) tile[threadIdx.x] = 0x3c003c00;
    ptx::fence_proxy_async();
    __syncthreads();
    if (threadIdx.x >= 128) {
        while (!ptx::mbarrier_try_wait_parity(&empty, 0)) {
        }
        tile[threadIdx.x - 128] = 0;
        return;
    }
    const uint64_t descriptor = __cvta_generic_to_shared(tile) >> 4 | 8ull << 16;
    float d[4] = {};
    asm volatile(
        "wgmma.fence.sync.aligned;\n"
        "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;\n"
        "wgmma.commit_group.sync.aligned;"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "l"(descriptor)
        : "memory");
    // One thread speaks for the warpgroup.
    if (!WaitsFirst && threadIdx.x == 96) ptx::mbarrier_arrive(&empty);
    asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])::"memory");
    if (WaitsFirst && threadIdx.x == 96) ptx::mbarrier_arrive(&empty);
    out[threadIdx.x] = d[0] + d[1] + d[2] + d[3];
}

__global__ void racy_refill(float* out) { refill<false>(out); }
__global__ void sound_refill(float* out) { refill<true>(out); }
