// How fast an SM runs one kind of instruction. Each thread keeps Chains values, and takes each through `rounds` ×
// 16 steps. Many warps and chains show the rate, and one of each the latency. warpwatch: --grid 1 --block 1024
// --arg out=[1024] --arg rounds=64

template <class Kind, int Chains>
__global__ void chains(float* out, int rounds) {
    using T = typename Kind::Value;
    T values[Chains], other = T(rounds + 3);
    for (int i = 0; i < Chains; ++i) values[i] = T(threadIdx.x + i + 1);
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int k = 0; k < 16 * Chains; ++k) Kind::step(values[k % Chains], other);
    }
    T sum = 0;
    for (T value : values) sum += value;
    out[threadIdx.x] = sum;
}

#define PIPE(name, type, constraint, text)                          \
    struct name {                                                   \
        using Value = type;                                         \
        static __device__ void step(type& x, type y) {              \
            asm volatile(text : "+" constraint(x) : constraint(y)); \
        }                                                           \
    };

PIPE(f32, float, "f", "fma.rn.f32 %0, %0, %1, %1;")
PIPE(f64, double, "d", "fma.rn.f64 %0, %0, %1, %1;")
PIPE(f16, unsigned, "r", "fma.rn.f16x2 %0, %0, %1, %1;")
PIPE(logic, unsigned, "r", "shf.l.wrap.b32 %0, %0, %1, %0;")
PIPE(multiply, unsigned, "r", "mad.lo.u32 %0, %0, %0, %1;")
PIPE(multiply_high, unsigned, "r", "mad.hi.u32 %0, %0, %0, %1;")
PIPE(multiply_wide, unsigned long long, "l", "{.reg .u32 t; cvt.u32.u64 t, %0; mad.wide.u32 %0, t, t, %1;}")
PIPE(multiply_64, unsigned long long, "l", "mad.lo.u64 %0, %0, %0, %1;")
PIPE(special, float, "f", "ex2.approx.ftz.f32 %0, %0;")
PIPE(special_careful, float, "f", "ex2.approx.f32 %0, %0;")
PIPE(count_bits, unsigned, "r", "popc.b32 %0, %0;")
PIPE(to_float, unsigned, "r", "cvt.rn.f32.s32 %0, %0;")
PIPE(to_integer, unsigned, "r", "cvt.rzi.s32.f32 %0, %0;")
PIPE(widen_and_narrow, float, "f",
     "{.reg .f64 t; cvt.f64.f32 t, %0; add.f64 t, t, 0d3FF0000000000001; cvt.rn.f32.f64 %0, t;}")
PIPE(divide_f32, float, "f", "div.rn.f32 %0, %1, %0;")
PIPE(root_f32, float, "f", "sqrt.rn.f32 %0, %0;")
PIPE(divide_f64, double, "d", "div.rn.f64 %0, %1, %0;")
PIPE(root_f64, double, "d", "sqrt.rn.f64 %0, %0;")
PIPE(divide_u32, unsigned, "r", "{.reg .u32 t; div.u32 t, 2000000000, %0; or.b32 %0, t, 1;}")
PIPE(divide_by_same, unsigned, "r", "{.reg .u32 t; div.u32 t, %0, %1; not.b32 %0, t;}")
PIPE(divide_u64, unsigned long long, "l", "{.reg .u64 t; div.u64 t, 2000000000, %0; or.b64 %0, t, 1;}")
PIPE(shuffle, unsigned, "r", "shfl.sync.bfly.b32 %0, %0, %0, 31, -1;")

__global__ void loop(float* out, int rounds) {
    float x = threadIdx.x;
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) x = x * x + 1;
    out[threadIdx.x] = x;
}

__global__ void barriers(float* out, int rounds) {
#pragma unroll 16
    for (int round = 0; round < rounds; ++round) __syncthreads();
}

__constant__ unsigned constants[16384];

// The lanes of a warp read `spread` + 1 different words, `apart` words from each other.
__global__ void read_constants(float* out, int rounds, unsigned spread, unsigned apart) {
    unsigned sum = 0, at = (threadIdx.x & spread) * apart;
#pragma unroll 8
    for (int round = 0; round < rounds; ++round) sum += constants[at + (round & 63)];
    out[threadIdx.x] = sum;
}

// Lanes meet in groups of `together` at one word of shared memory.
template <class T, bool AddsOne>
__global__ void add_in_shared(float* out, int rounds, unsigned together) {
    __shared__ T words[1024];
    words[threadIdx.x] = 0;
    __syncthreads();
    T* word = &words[threadIdx.x / together];
#pragma unroll 8
    for (int round = 0; round < rounds; ++round) atomicAdd(word, AddsOne ? T(1) : T(threadIdx.x));
    __syncthreads();
    out[threadIdx.x] = words[threadIdx.x];
}
