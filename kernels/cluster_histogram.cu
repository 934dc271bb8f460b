// lesson: Four blocks of a cluster run together, and each keeps a quarter of the bins for them all.
// warpwatch: --block 64 --fixed-block --n 512 --arg bins=i32[256]

// As this_cluster().sync() does, in cooperative groups.
#define CLUSTER_SYNC() asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory")

__global__ void __cluster_dims__(4, 1, 1) cluster_histogram(const int* in, int* bins, int n) {
    __shared__ int own_bins[64];
    own_bins[threadIdx.x] = 0;
    CLUSTER_SYNC();  // every block has started, and has cleared its bins
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int bin = in[i] * 37 & 255;
        atomicAdd((int*)__cluster_map_shared_rank(&own_bins[bin % 64], bin / 64), 1);
    }
    CLUSTER_SYNC();  // every count is in
    atomicAdd(&bins[__clusterRelativeBlockRank() * 64 + threadIdx.x], own_bins[threadIdx.x]);
}
