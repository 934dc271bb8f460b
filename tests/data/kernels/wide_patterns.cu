// One warp's store and load of 8 or 16 bytes a lane, in the pattern that `kind` numbers.
// warpwatch: --grid 1 --block 32

// Negative for a lane that takes no part.
__device__ int slot_of(int kind, int lane) {
    switch (kind) {
        case 0: return lane;
        case 1: return 0;
        case 2: return lane / 2;
        case 3: return lane / 4;
        case 4: return lane % 2;
        case 5: return lane % 4;
        case 6: return lane % 8;
        case 7: return lane % 16;
        case 8: return lane / 4 * 2 + lane % 2;
        case 9: return lane * 2;
        case 10: return lane / 2 * 2;
        case 11: return lane / 8 * 16;
        case 12: return lane < 8 ? lane : -1;
        case 13: return lane < 16 ? lane : -1;
        case 14: return lane == 0 ? 0 : -1;
        case 15: return lane % 2 == 0 ? lane / 2 : -1;
        case 16: return lane % 16 == 0 ? lane / 16 : -1;
        case 17: return lane % 16 < 4 ? lane % 16 + lane / 4 : -1;
        case 18: return lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2;
        case 19: return lane < 8 ? lane * 16 : -1;
        case 20: return lane < 16 ? 0 : lane;
        default: return lane * lane * 7 % 61;
    }
}

template <class Wide>
__global__ void wide(const Wide* in, Wide* out, int kind) {
    __shared__ Wide slots[128];
    const int slot = slot_of(kind, threadIdx.x);
    if (slot >= 0) slots[slot] = in[threadIdx.x];
    __syncthreads();
    if (slot >= 0) out[threadIdx.x] = slots[slot];
}
