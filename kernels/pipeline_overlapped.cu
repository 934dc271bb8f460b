// lesson: The next tile is copied while this one is worked on, so only the first is really waited for.
// warpwatch: --block 128 --fixed-block --n 6144 --cover n/24

// As __pipeline_memcpy_async, __pipeline_commit and __pipeline_wait_prior do.
#define COPY_16_BYTES(to, from)                                                                             \
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((unsigned)__cvta_generic_to_shared(to)), \
                 "l"(from))
#define COMMIT_GROUP() asm volatile("cp.async.commit_group;")
#define WAIT_FOR_ALL_BUT(groups) asm volatile("cp.async.wait_group %0;" ::"n"(groups) : "memory")

constexpr int TILES = 6;  // for each block, of 512 floats. n is a multiple of 3072

__global__ void pipeline_overlapped(const float* in, float* out, int n) {
    __shared__ __align__(16) float tile[2][512];
    int first = blockIdx.x * TILES * 512, t = threadIdx.x;
    COPY_16_BYTES(&tile[0][4 * t], in + first + 4 * t);
    COMMIT_GROUP();
    for (int k = 0; k < TILES; ++k) {
        if (k + 1 < TILES) COPY_16_BYTES(&tile[(k + 1) % 2][4 * t], in + first + (k + 1) * 512 + 4 * t);
        COMMIT_GROUP();
        WAIT_FOR_ALL_BUT(1);
        __syncthreads();
        for (int i = t; i < 512; i += 128) {
            float x = tile[k % 2][i];
            for (int step = 0; step < 100; ++step) x = x * 0.99f + 0.01f;
            out[first + k * 512 + i] = x;
        }
        __syncthreads();
    }
}
