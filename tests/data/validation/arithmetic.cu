// Kernels that mostly compute, and where they keep what they work on.
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

template <class T>
__global__ void logistic(float* out, int rounds) {
    float x = 0.1f + INDEX % 512 / 1024.0f;
    for (int k = 0; k < rounds; ++k) x = T(3.7) * x * (T(1.0) - x);
    out[INDEX] = x;
}

template <bool Fast>
__global__ void waves(float* out, int rounds) {
    float x = INDEX % 1000 * 0.003f, sum = 0;
    for (int k = 0; k < rounds; ++k, x += 0.01f) sum += Fast ? __sinf(x) * __expf(-x) : sinf(x) * expf(-x);
    out[INDEX] = sum;
}

template <bool ByRoot>
__global__ void normalize(float* out, int rounds) {
    float x = INDEX % 100 + 1.0f, y = 2;
    for (int k = 0; k < rounds; ++k) {
        float square = x * x + y * y;
        x = (ByRoot ? x / sqrtf(square) : x * rsqrtf(square)) + 1;
    }
    out[INDEX] = x;
}

template <bool IsKnown>
__global__ void add_digits(unsigned* out, unsigned base, int rounds) {
    unsigned sum = 0;
    for (int k = 0; k < rounds; ++k) sum += (INDEX * 7919 + sum) % (IsKnown ? 10 : base + k % 2);
    out[INDEX] = sum;
}

template <int Sums>
__global__ void integrate(float* out, int steps) {
    float sums[Sums] = {}, total = 0;
    for (int k = 0; k < steps; k += Sums) {
        for (int i = 0; i < Sums; ++i) sums[i] = sums[i] * 0.999f + (threadIdx.x + i);
    }
    for (float sum : sums) total += sum;
    out[INDEX] = total;
}

// `group` neighbouring threads take the same one of four ways.
__global__ void four_ways(float* out, int group, int rounds) {
    float x = INDEX;
    switch (INDEX / group % 4) {
        case 0:
            for (int k = 0; k < rounds; ++k) x = x * 0.5f + 1;
            break;
        case 1:
            for (int k = 0; k < rounds; ++k) x = fminf(x * 1.5f, 99);
            break;
        case 2:
            for (int k = 0; k < rounds; ++k) x = x * x * 1e-6f - 2;
            break;
        default:
            for (int k = 0; k < rounds; ++k) x = fabsf(x - k);
    }
    out[INDEX] = x;
}

__global__ void mandelbrot(int* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, k = 0;
    if (x >= n) return;
    float cr = 3.0f * x / n - 2, ci = 3.0f * y / n - 1.5f, r = 0, i = 0;
    for (; k < 256 && r * r + i * i < 4; ++k) {
        float next = r * r - i * i + cr;
        i = 2 * r * i + ci, r = next;
    }
    out[y * n + x] = k;
}

// The eight smallest of many. Shifting by a count that depends on the data puts them in local memory.
template <bool InRegisters>
__global__ void smallest(unsigned* out, int rounds) {
    unsigned best[8], state = INDEX * 2654435761u;
    for (unsigned& one : best) one = ~0u;
    for (int k = 0; k < rounds; ++k) {
        unsigned value = state = state * 1664525 + 1013904223;
        if (InRegisters) {
            for (unsigned& one : best) {
                unsigned lower = min(one, value);
                value = max(one, value), one = lower;
            }
        } else if (value < best[7]) {
            int at = 7;
#pragma unroll 1
            for (; at > 0 && best[at - 1] > value; --at) best[at] = best[at - 1];
            best[at] = value;
        }
    }
    out[INDEX] = best[0] ^ best[3] ^ best[7];
}

// Each thread shuffles a deck of its own.
template <bool InShared>
__global__ void deal(unsigned* out) {
    __shared__ unsigned decks[52 * 128];
    unsigned own[52], state = INDEX * 2654435761u;
    auto card = [&](int at) -> unsigned& { return InShared ? decks[at * 128 + threadIdx.x] : own[at]; };
    for (int at = 0; at < 52; ++at) card(at) = at;
    for (int at = 51; at > 0; --at) {
        state = state * 1664525 + 1013904223;
        unsigned other = __umulhi(state, at + 1), held = card(at);
        card(at) = card(other), card(other) = held;
    }
    out[INDEX] = card(0) + 52 * card(1) + 2704 * card(2);
}

template <int Blocks>
__global__ void __launch_bounds__(256, Blocks) smooth(float* out, int rounds) {
    float cells[48], total = 0;
    for (int i = 0; i < 48; ++i) cells[i] = INDEX % (i + 2);
    for (int k = 0; k < rounds; ++k) {
#pragma unroll
        for (int i = 0; i < 48; ++i) cells[i] = cells[i] * 0.5f + cells[(i + 7) % 48];
    }
    for (float cell : cells) total += cell;
    out[INDEX] = total;
}
