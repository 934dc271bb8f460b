// lesson: Warp 0 fills two buffers in turn, and the others empty them. The slower side sets the pace.
// warpwatch: --block 128 --fixed-block --n 1152 --cover 2*n/9 --arg produce=400 --arg consume=200

constexpr int TILES = 6;  // for each block, of 96 floats. n is a multiple of 576

#define SHARED(pointer) "r"((unsigned)__cvta_generic_to_shared(pointer))
#define INIT(barrier, threads) asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::SHARED(&barrier), "r"(threads))
#define ARRIVE(barrier) \
    asm volatile("{ .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0]; }" ::SHARED(&barrier) : "memory")
// Until the barrier's phase of that number has ended.
#define WAIT(barrier, phase)                                                                                    \
    asm volatile(                                                                                               \
        "{ .reg .pred done; again: mbarrier.test_wait.parity.shared.b64 done, [%0], %1; @!done bra again; }" :: \
            SHARED(&barrier),                                                                                   \
        "r"((phase) % 2)                                                                                        \
        : "memory")

__global__ void producer_consumer(const float* in, float* out, int n, int produce, int consume) {
    __shared__ float buffer[2][96];
    __shared__ unsigned long long full[2], empty[2];
    int first = blockIdx.x * TILES * 96, t = threadIdx.x;
    if (t < 2) {
        INIT(full[t], 32);
        INIT(empty[t], 96);
    }
    __syncthreads();
    for (int k = 0; k < TILES; ++k) {
        if (t < 32) {
            if (k >= 2) WAIT(empty[k % 2], k / 2 - 1);
            for (int i = t; i < 96; i += 32) {
                float x = in[first + k * 96 + i];
                for (int step = 0; step < produce / 3; ++step) x = x * 0.99f + 0.01f;
                buffer[k % 2][i] = x;
            }
            ARRIVE(full[k % 2]);
        } else {
            WAIT(full[k % 2], k / 2);
            float x = buffer[k % 2][t - 32];
            for (int step = 0; step < consume; ++step) x = x * 0.999f + 0.001f;
            out[first + k * 96 + t - 32] = x;
            ARRIVE(empty[k % 2]);
        }
    }
}
