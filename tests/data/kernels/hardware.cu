// Kernels that provoke particular behaviour of a real GPU.

__device__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}

__global__ void staggered_arrivals(int* out) {
    spin(2000 * (threadIdx.x / 32));
    __syncthreads();
    out[threadIdx.x] = 1;
}

// Sleeps, so that seconds pass in a few thousand events.
__global__ void late_for_barrier(int* out, int milliseconds) {
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    for (now = start; threadIdx.x >= 32 && now - start < milliseconds * 1000000ULL;) {
        __nanosleep(1000000);
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    }
    __syncthreads();
    out[threadIdx.x] = 1;
}

__global__ void own_timer(unsigned long long* out) {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(out[blockIdx.x]));
    spin(50000);
}

__global__ void own_ids(unsigned* sm, unsigned* slot) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm[i]));
    asm volatile("mov.u32 %0, %%warpid;" : "=r"(slot[i]));
}

// Needs nearly all of the 64 registers that a block of 1,024 can have, so that probes take it over.
__global__ void register_hungry(volatile float* data) {
    float held[58];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < 58; ++k) held[k] = data[i] + k;
    __syncthreads();
    for (int k = 0; k < 58; ++k) data[i] = data[i] * 0.5f + held[k];
}

__global__ void wild_write(int* out) { out[threadIdx.x + (1LL << 40)] = 1; }
