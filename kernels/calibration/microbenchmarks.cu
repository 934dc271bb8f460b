// What bench_calibrate runs. A latency kernel stores the cycles that one step of its chain takes.
// warpwatch: --grid 1 --block 1

constexpr int kSteps = 512;

template <class Step>
__device__ void time_chain(float* cycles, Step step) {
    for (int pass = 0; pass < 2; ++pass) {  // the first warms the caches
        long long start = clock64();
#pragma unroll 128
        for (int k = 0; k < kSteps; ++k) step();
        *cycles = float(clock64() - start) / kSteps;
    }
}

__global__ void alu_latency(float* out) {
    float x = out[0];
    time_chain(out, [&] { asm volatile("fma.rn.f32 %0, %0, %0, %0;" : "+f"(x)); });
    if (x == 7.0f) out[0] = 0;
}

__global__ void special_latency(float* out) {
    float x = out[0];
    time_chain(out, [&] { asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(x)); });
    if (x == 7.0f) out[0] = 0;
}

__global__ void shared_latency(float* out) {
    __shared__ volatile unsigned self;
    unsigned address = self = __cvta_generic_to_shared(const_cast<unsigned*>(&self));
    time_chain(out, [&] { asm volatile("ld.volatile.shared.u32 %0, [%0];" : "+r"(address)); });
    if (address == 7) out[0] = 0;
}

__global__ void barrier_latency(float* out) {
    time_chain(out, [] { __syncthreads(); });
}

// Each load's address depends on the load before. The stride and the mask decide whether a line comes round again.
__global__ void global_latency(float* out, const unsigned* zeros, unsigned stride, unsigned mask) {
    unsigned at = 0;
    time_chain(out, [&] { at = (at + stride + __ldcg(zeros + at)) & mask; });
    if (at == 7) out[0] = 0;
}

__global__ void empty(float* out) {
}

__global__ void copy_wide(float4* out, const float4* in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i];
}
