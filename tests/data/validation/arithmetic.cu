// Kernels that mostly compute, and where they keep what they work on.
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

template <class T>
__global__ void swing(float* out, int steps) {
    T x = INDEX % 64, v = 0;
    for (int k = 0; k < steps; ++k) {
        v -= T(0.01) * (x + T(0.1) * v);
        x += T(0.01) * v;
    }
    out[INDEX] = x;
}

template <bool Fast>
__global__ void soften(float* out, int rounds) {
    float x = INDEX % 100 * 0.02f;
    for (int k = 0; k < rounds; ++k) x = (Fast ? __logf(1 + __expf(x)) : logf(1 + expf(x))) - 0.5f;
    out[INDEX] = x;
}

template <bool Divides>
__global__ void scale(float* out, float by, int rounds) {
    float x = INDEX + 1, inverse = 1 / by;
    for (int k = 0; k < rounds; ++k) x = (Divides ? x / by : x * inverse) + 1;
    out[INDEX] = x;
}

template <class T>
__global__ void raise(unsigned* out, T modulus, int rounds) {
    T x = INDEX % 1000 + 2;
    for (int k = 0; k < rounds; ++k) x = (x * x + k) % modulus;
    out[INDEX] = x;
}

// Each thread has Each independent chains.
template <int Each>
__global__ void stir(unsigned* out, int rounds) {
    unsigned states[Each], all = 0;
    for (int i = 0; i < Each; ++i) states[i] = INDEX * Each + i;
    for (int k = 0; k < rounds; k += Each) {
        for (unsigned& state : states) state = (state ^ state >> 7) * 2654435761u;
    }
    for (unsigned state : states) all ^= state;
    out[INDEX] = all;
}

// `group` neighbouring threads go the same way, and for as long.
__global__ void two_ways(float* out, int group) {
    float x = INDEX % 7;
    if (INDEX / group % 2 == 0) {
        for (int k = 0; k < 64; ++k) x = __cosf(x);
    } else {
        for (int k = 0; k < 64; ++k) x = rsqrtf(x + 1);
    }
    out[INDEX] = x;
}

__global__ void uneven(float* out, int group) {
    float x = 1, y = INDEX;
    int rounds = INDEX / group * 37 % 32 * 24;
    for (int k = 0; k < rounds; ++k) x = x * 0.99f + y, y = y * 0.5f - x;
    out[INDEX] = x + y;
}

// The median of nine. Sorting by insertion puts them in local memory.
template <bool InRegisters>
__global__ void median(unsigned* out, const unsigned* in) {
    unsigned window[9];
    for (int i = 0; i < 9; ++i) window[i] = in[INDEX + i] * 2654435761u;
    if (InRegisters) {
        for (int pass = 0; pass < 9; ++pass) {
            for (int i = pass % 2; i < 8; i += 2) {
                unsigned low = min(window[i], window[i + 1]);
                window[i + 1] = max(window[i], window[i + 1]), window[i] = low;
            }
        }
    } else {
#pragma unroll 1
        for (int i = 1; i < 9; ++i) {
            unsigned value = window[i];
            int at = i;
            for (; at > 0 && window[at - 1] > value; --at) window[at] = window[at - 1];
            window[at] = value;
        }
    }
    out[INDEX] = window[4];
}

template <bool InShared>
__global__ void throw_dice(unsigned* out, int rounds) {
    __shared__ unsigned tallies[16 * 256];
    unsigned own[16], state = INDEX * 747796405u;
    auto tally = [&](int face) -> unsigned& { return InShared ? tallies[face * 256 + threadIdx.x] : own[face]; };
    for (int face = 0; face < 16; ++face) tally(face) = 0;
    for (int k = 0; k < rounds; ++k) ++tally((state = state * 22695477 + 1) >> 28);
    out[INDEX] = tally(0) + tally(state % 16);
}

template <int Blocks>
__global__ void __launch_bounds__(128, Blocks) moments(float* out, const float* in, int rounds) {
    float sums[56] = {}, total = 0;
    for (int k = 0; k < rounds; ++k) {
        float x = in[k * 128 + threadIdx.x], power = 1;
#pragma unroll
        for (float& sum : sums) sum += power *= x;
    }
    for (float sum : sums) total = total * 0.5f + sum;
    out[INDEX] = total;
}
