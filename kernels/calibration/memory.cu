// How fast the memory system serves one kind of access. Threads go through a buffer in pieces of 2^piece elements.
// Each piece lies `leap` pieces after the one before, round a buffer of `mask` + 1 elements, so a large odd leap
// scatters them. A thread has Flight accesses under way at once, and makes `rounds` × Flight in all.

template <int Flight, class Visit>
__device__ void walk(unsigned piece, unsigned leap, unsigned mask, int rounds, Visit visit) {
    unsigned unit = blockIdx.x * blockDim.x + threadIdx.x, step = (gridDim.x * blockDim.x >> piece) * leap << piece;
    unsigned at = ((unit >> piece) * leap << piece) + (unit & ((1 << piece) - 1));
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int k = 0; k < Flight; ++k, at += step) visit(at & mask);
    }
}

template <int Flight>
__global__ void reads(float* out, const float* in, unsigned piece, unsigned leap, unsigned mask, int rounds) {
    float sum = 0;
    walk<Flight>(piece, leap, mask, rounds, [&](unsigned at) { sum += in[at]; });
    if (sum == 7) out[0] = 0;
}

template <int Flight>
__global__ void reads_past_l1(float* out, const float* in, unsigned piece, unsigned leap, unsigned mask,
                              int rounds) {
    float sum = 0;
    walk<Flight>(piece, leap, mask, rounds, [&](unsigned at) { sum += __ldcg(in + at); });
    if (sum == 7) out[0] = 0;
}

template <int Flight>
__global__ void wide_reads(float* out, const float4* in, unsigned piece, unsigned leap, unsigned mask, int rounds) {
    float sum = 0;
    walk<Flight>(piece, leap, mask, rounds, [&](unsigned at) {
        float4 four = in[at];
        sum += four.x + four.y + four.z + four.w;
    });
    if (sum == 7) out[0] = 0;
}

template <class T>
__global__ void writes(T* out, unsigned piece, unsigned leap, unsigned mask, int rounds) {
    walk<4>(piece, leap, mask, rounds, [&](unsigned at) { out[at] = T{}; });
}

template <class T>
__global__ void copies(T* out, const T* in, unsigned piece, unsigned leap, unsigned mask, int rounds) {
    walk<1>(piece, leap, mask, rounds, [&](unsigned at) { out[at] = in[at]; });
}

// Only the first `lanes` of each warp take part.
template <class T, bool Returns>
__global__ void additions(T* out, unsigned piece, unsigned leap, unsigned mask, int rounds, unsigned lanes) {
    T sum = 0;
    if (threadIdx.x % 32 >= lanes) return;
    walk<1>(piece, leap, mask, rounds, [&](unsigned at) {
        T old = atomicAdd(out + at, T(threadIdx.x));
        if (Returns) sum += old;
    });
    if (sum == T(123457)) out[0] = 0;
}

// Lanes use `spread` + 1 different words of an array of Words in local memory.
template <int Words, bool Writes>
__global__ void use_local(float* out, unsigned spread, int rounds) {
    volatile float own[Words];
    float sum = 0;
    for (int i = 0; i < Words; ++i) own[i] = i;
#pragma unroll 4
    for (int round = 0; round < rounds; ++round) {
        unsigned at = ((threadIdx.x & spread) + round) % Words;
        Writes ? void(own[at] = round) : void(sum += own[at]);
    }
    if (sum + own[spread % Words] == -7) out[0] = 0;
}

// Each load's address depends on the load before.
__global__ void chase(float* out, const unsigned* in, unsigned step, unsigned mask, int rounds) {
    unsigned at = 0;
#pragma unroll 16
    for (int round = 0; round < rounds; ++round) at = (at + step + in[at]) & mask;
    if (at == 7) out[0] = 0;
}

// Loads that L1 always has, with no arithmetic between them. Lanes are `apart` words from each other, in groups of
// 2^piece that are `leap` words from each other.
__global__ void reads_nearby(float* out, const float* in, unsigned piece, unsigned leap, unsigned apart,
                             unsigned first, int rounds) {
    const unsigned lane = threadIdx.x % 32;
    in += first + (lane >> piece) * leap + (lane & ((1 << piece) - 1)) * apart;
    float sum = 0;
#pragma unroll 1
    for (int round = 0; round < rounds; ++round, in += round & 1 ? 32 : -32) {
#pragma unroll
        for (int k = 0; k < 16; ++k) sum += in[k * 32];
    }
    if (sum == 7) out[0] = 0;
}
