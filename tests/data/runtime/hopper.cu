// nvcc: -lcuda
// Asynchronous copies, tensor maps and clusters.
#include <cooperative_groups.h>
#include <cuda.h>

#include <vector>

#include "show.hpp"

#define AT(pointer) "r"((unsigned)__cvta_generic_to_shared(pointer))
constexpr int kTile = 2048;  // words
namespace cg = cooperative_groups;

__device__ void expect(unsigned long long* barrier, unsigned bytes) {
    asm volatile(
        "mbarrier.init.shared.b64 [%0], 1; fence.proxy.async; mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::
            AT(barrier),
        "r"(bytes)
        : "memory");
}
__device__ void await(unsigned long long* barrier) {
    asm volatile(
        "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra again; }" ::AT(barrier)
        : "memory");
}
__device__ void prepare(unsigned* tile) {
    for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = 0x3C003C00 + i * 0x10003;
    asm volatile("fence.proxy.async;");
    __syncthreads();
}
__device__ void hand_in(const unsigned* tile, unsigned* out) {
    for (int i = threadIdx.x; i < kTile; i += blockDim.x) out[blockIdx.x * kTile + i] = tile[i];
}

__global__ void load_box(const __grid_constant__ CUtensorMap map, int rank, int x, int y, unsigned bytes,
                         unsigned* out) {
    __shared__ __align__(1024) unsigned tile[kTile];
    __shared__ unsigned long long barrier;
    prepare(tile);
#define LOAD(d, corner)                                                                     \
    asm volatile("cp.async.bulk.tensor." d                                                  \
                 ".shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {" corner \
                 "}], [%2];" ::AT(tile + 32),                                               \
                 "l"(&map), AT(&barrier), "r"(x), "r"(y)                                    \
                 : "memory")
    if (threadIdx.x == 0) {
        expect(&barrier, bytes);
        if (rank == 1) LOAD("1d", "%3");
        if (rank == 2) LOAD("2d", "%3, %4");
        if (rank == 3) LOAD("3d", "%3, %4, %4");
        if (rank == 5) LOAD("5d", "%3, %4, %4, %4, %4");
    }
    __syncthreads();
    await(&barrier);
    hand_in(tile, out);
}

__global__ void store_box(const __grid_constant__ CUtensorMap map, int how, int x, int y) {
    __shared__ __align__(1024) unsigned tile[kTile];
    prepare(tile);
#define STORE(form, step)                                                                                  \
    asm volatile(form ".tensor.2d.global.shared::cta" step ".bulk_group [%1, {%2, %3}], [%0];" ::AT(tile), \
                 "l"(&map), "r"(x), "r"(y)                                                                 \
                 : "memory")
    if (threadIdx.x != 0) return;
    if (how == 0) STORE("cp.async.bulk", "");
    if (how == 1) STORE("cp.reduce.async.bulk", ".add");
    if (how == 2) STORE("cp.reduce.async.bulk", ".max");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

struct Tensor {
    CUtensorMapDataType type;
    unsigned element;
    std::vector<cuuint32_t> box;
    int swizzle = 0;
    int fill = 0;
    cuuint32_t step = 1;

    CUresult describe(CUtensorMap& map, void* start) const {
        const cuuint64_t sizes[]{72, 11, 5, 3, 3}, strides[]{640, 640 * 11, 640 * 55, 640 * 165};
        const cuuint32_t steps[]{1, step, 1, 1, 1};
        return cuTensorMapEncodeTiled(&map, type, box.size(), start, sizes, strides, box.data(), steps,
                                      CU_TENSOR_MAP_INTERLEAVE_NONE, CUtensorMapSwizzle(swizzle),
                                      CU_TENSOR_MAP_L2_PROMOTION_NONE, CUtensorMapFloatOOBfill(fill));
    }
    unsigned bytes() const {
        unsigned all = element;
        for (size_t axis = 0; axis < box.size(); ++axis)
            all *= axis == 1 ? (box[axis] + step - 1) / step : box[axis];
        return all;
    }
};

void tensor_maps() {
    const auto half = CU_TENSOR_MAP_DATA_TYPE_FLOAT16, single = CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
               whole = CU_TENSOR_MAP_DATA_TYPE_INT32;
    unsigned *in = scattered(80000), *out = (unsigned*)zeros(kTile);
    CUtensorMap map;
    int number = 0;
    for (const Tensor& tensor : std::vector<Tensor>{{half, 2, {64}},
                                                    {half, 2, {24, 8}},
                                                    {half, 2, {16, 16}, 1},
                                                    {half, 2, {32, 16}, 2},
                                                    {half, 2, {64, 16}, 3},
                                                    {half, 2, {32, 8}, 3},
                                                    {half, 2, {64, 8}, 0, 1},
                                                    {single, 4, {32, 8}, 3, 1},
                                                    {CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, 4, {16, 8}},
                                                    {CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 8, {8, 8}, 0, 1},
                                                    {CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, {32, 4, 3}},
                                                    {whole, 4, {8, 7}, 0, 0, 3},
                                                    {whole, 4, {8, 3, 2, 2, 2}, 1}}) {
        printf("load %d: %d", number++, tensor.describe(map, in));
        for (const int2 corner : {int2{16, 1}, int2{64, 2}, int2{-16, -1}, int2{160, 0}}) {
            load_box<<<1, 64>>>(map, tensor.box.size(), corner.x, corner.y, tensor.bytes(), out);
            printf(" %08x", digest(out, 4 * kTile));
        }
        puts("");
    }
    for (const Tensor& tensor :
         std::vector<Tensor>{{half, 2, {64, 8}, 3}, {whole, 4, {8, 8}, 1}, {single, 4, {12, 4}}}) {
        printf("store %d: %d", number++, tensor.describe(map, in));
        for (int how = 0; how < (tensor.type == single ? 2 : 3); ++how) {
            store_box<<<1, 64>>>(map, how, 64 - 32 * how, 6 - how);
            printf(" %08x", digest(in, 640 * 12));
        }
        puts("");
    }
    for (const Tensor& wrong : std::vector<Tensor>{{half, 2, {4, 8}},
                                                   {half, 2, {128, 8}, 3},
                                                   {half, 2, {8, 257}},
                                                   {whole, 4, {8, 8}, 0, 1},
                                                   {half, 2, {8, 8}, 0, 0, 9}})
        VALUE(wrong.describe(map, in));
    VALUE(Tensor{half, 2, {64}}.describe(map, in + 1));
}

__global__ void copy_in_groups(const unsigned* in, unsigned* out) {
    __shared__ __align__(16) unsigned tile[kTile];
    prepare(tile);
    const int t = threadIdx.x;
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4; cp.async.commit_group;" ::AT(tile + t), "l"(in + 3 * t)
                 : "memory");
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2; cp.async.commit_group;" ::AT(tile + 64 + 2 * t),
                 "l"(in + 2 * t), "r"(t % 9)
                 : "memory");
    asm volatile("{ .reg .pred p; setp.eq.u32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, p; }" ::AT(
                     tile + 256 + 4 * t),
                 "l"(in + 4 * t), "r"(t % 3)
                 : "memory");
    asm volatile("cp.async.wait_group 1;" ::: "memory");
    tile[1024 + t] = tile[t];
    asm volatile("cp.async.wait_all;" ::: "memory");
    unsigned leader;
    asm volatile("{ .reg .pred p; elect.sync %0|p, 0xFFFFFFFF; }" : "=r"(leader));
    tile[1200 + t] = leader;
    __syncthreads();
    hand_in(tile, out);
}

// Block 0 fills every block's first words; each block copies to the next, and stores to it.
__global__ void pass_round(const unsigned* in, unsigned* out) {
    __shared__ __align__(128) unsigned tile[kTile];
    __shared__ unsigned long long barrier;
    const cg::cluster_group cluster = cg::this_cluster();
    const unsigned rank = cluster.block_rank(), next = (rank + 1) % cluster.num_blocks();
    prepare(tile);
    if (threadIdx.x == 0) tile[512] = blockIdx.x, expect(&barrier, 256 + 64 + 4);
    cluster.sync();
    unsigned far_tile, far_barrier;
    asm("mapa.shared::cluster.u32 %0, %2, %4; mapa.shared::cluster.u32 %1, %3, %4;"
        : "=r"(far_tile), "=r"(far_barrier)
        : AT(tile), AT(&barrier), "r"(next));
    if (threadIdx.x == 0) {
        if (rank == 0)
            asm volatile(
                "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], "
                "256, [%2], %3;" ::AT(tile),
                "l"(in), AT(&barrier), "h"((unsigned short)((1 << cluster.num_blocks()) - 1))
                : "memory");
        asm volatile(
            "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 64, [%2];" ::"r"(
                far_tile + 1024),
            AT(tile + 512), "r"(far_barrier)
            : "memory");
        asm volatile(
            "st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], %1, [%2];" ::"r"(far_tile + 4000),
            "r"(rank), "r"(far_barrier)
            : "memory");
    }
    await(&barrier);
    atomicAdd(cluster.map_shared_rank(tile + 1500, next), threadIdx.x + rank);
    cluster.sync();
    hand_in(tile, out);
}

__global__ void __cluster_dims__(2, 2) tell_places(unsigned* out) {
    const cg::cluster_group cluster = cg::this_cluster();
    const dim3 index = cg::this_grid().cluster_index();
    out[blockIdx.y * gridDim.x + blockIdx.x] =
        index.x << 12 | index.y << 8 | cluster.block_index().y << 4 | cluster.block_rank();
}

cudaError_t pass_round_in(unsigned blocks, unsigned size, const unsigned* in, unsigned* out) {
    cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {size, 1, 1};
    const cudaLaunchConfig_t config{blocks, 64, 0, nullptr, &cluster, 1};
    return cudaLaunchKernelEx(&config, pass_round, in, out);
}

void copies_and_clusters() {
    unsigned *in = scattered(1024), *out = (unsigned*)zeros(16 * kTile);
    copy_in_groups<<<1, 64>>>(in, out);
    VALUE(digest(out, 4 * kTile));
    GIVES(pass_round_in(8, 4, in, out), digest(out, 32 * kTile));
    SHOW(pass_round_in(6, 4, in, out));
    SHOW(pass_round_in(16, 16, in, out));
    SHOW(cudaFuncSetAttribute(pass_round, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    GIVES(pass_round_in(16, 16, in, out), digest(out, 64 * kTile));
    SHOW(pass_round_in(32, 32, in, out));
    LAUNCH(tell_places<<<dim3(4, 6), 1>>>(out));
    VALUE(digest(out, 96));
    LAUNCH(tell_places<<<3, 1>>>(out));
    cudaFuncAttributes attributes;
    GIVES(cudaFuncGetAttributes(&attributes, tell_places), attributes.requiredClusterHeight);
}

int main() {
    SECTION(tensor_maps);
    SECTION(copies_and_clusters);
}
