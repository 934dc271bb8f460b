// Copies, waits and clusters, each done wrongly (racy_) and rightly (sound_). These need sm_90.
// warpwatch: --grid 2 --block 64 --n 256
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cuda/ptx>

namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

__device__ void dawdle() {
    for (const long long start = clock64(); clock64() - start < 20000;) {
    }
}

template <bool Waits, bool Syncs>
__device__ void through_a_tile(const float* in, float* out) {
    __shared__ float tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
    __pipeline_commit();
    if (Waits) __pipeline_wait_prior(0);
    if (Syncs) __syncthreads();
    out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void racy_copy_not_awaited(const float* in, float* out) { through_a_tile<false, true>(in, out); }
__global__ void racy_copy_of_another(const float* in, float* out) { through_a_tile<true, false>(in, out); }
__global__ void sound_copy(const float* in, float* out) { through_a_tile<true, true>(in, out); }

template <bool Waits>
__device__ void in_bulk(const float* in, float* out) {
    __shared__ alignas(16) float tile[64];
    __shared__ uint64_t full;
    if (threadIdx.x == 0) ptx::mbarrier_init(&full, 1);
    ptx::fence_proxy_async();
    __syncthreads();
    if (threadIdx.x == 32) {
        dawdle();
        ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full, sizeof tile);
        ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, in, sizeof tile, &full);
    }
    if (!Waits) out[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x];
    while (!ptx::mbarrier_try_wait_parity(&full, 0)) {
    }
    if (Waits) out[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x];
}

__global__ void racy_bulk(const float* in, float* out) { in_bulk<false>(in, out); }
__global__ void sound_bulk(const float* in, float* out) { in_bulk<true>(in, out); }

template <int Awaited>
__device__ void by_number(const float* in, float* out) {
    __shared__ float tile[32];
    if (threadIdx.x >= 32) {
        dawdle();
        if (Awaited == 0) asm volatile("bar.arrive 1, 64;" ::: "memory");
        tile[threadIdx.x - 32] = in[threadIdx.x];
        if (Awaited == 1) asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[blockIdx.x * 32 + threadIdx.x] = tile[threadIdx.x];
    }
}

__global__ void racy_named(const float* in, float* out) { by_number<0>(in, out); }
__global__ void sound_named(const float* in, float* out) { by_number<1>(in, out); }

template <bool WholeCluster>
__device__ void from_a_neighbour(const float* in, float* out) {
    __shared__ float tile[64];
    const cg::cluster_group cluster = cg::this_cluster();
    if (cluster.block_rank() == 1) dawdle();
    tile[threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
    WholeCluster ? cluster.sync() : __syncthreads();
    out[blockIdx.x * 64 + threadIdx.x] = cluster.map_shared_rank(tile, cluster.block_rank() ^ 1)[threadIdx.x];
    cluster.sync();
}

__global__ void __cluster_dims__(2, 1, 1) racy_cluster(const float* in, float* out) {
    from_a_neighbour<false>(in, out);
}
__global__ void __cluster_dims__(2, 1, 1) sound_cluster(const float* in, float* out) {
    from_a_neighbour<true>(in, out);
}

__global__ void sound_flag(const float* in, float* out) {
    __shared__ volatile int is_ready;
    if (threadIdx.x == 0) is_ready = 0;
    __syncthreads();
    if (threadIdx.x >= 32) dawdle();
    if (threadIdx.x == 32) is_ready = 1;
    while (is_ready == 0) {
    }
    out[blockIdx.x * 64 + threadIdx.x] = in[threadIdx.x];
}

__global__ void sound_grid(const float* in, float* out) {
    if (blockIdx.x == 1) dawdle();
    cg::this_grid().sync();
    out[blockIdx.x * 64 + threadIdx.x] = in[threadIdx.x];
}

// Each half of the first warp arrives at an mbarrier of its own, for which the second warp waits.
__global__ void sound_halves(const float* in, float* out) {
    __shared__ uint64_t full[2];
    if (threadIdx.x < 2) ptx::mbarrier_init(&full[threadIdx.x], 16);
    __syncthreads();
    if (threadIdx.x < 32) ptx::mbarrier_arrive(&full[threadIdx.x / 16]);
    for (int half = 0; half < 2 && threadIdx.x >= 32; ++half) {
        while (!ptx::mbarrier_try_wait_parity(&full[half], 0)) {
        }
    }
    out[blockIdx.x * 64 + threadIdx.x] = in[threadIdx.x];
}

__global__ void ranks(float* out) { out[blockIdx.x] = cg::this_cluster().block_rank(); }
