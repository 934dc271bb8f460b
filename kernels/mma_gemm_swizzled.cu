// lesson: XOR gives each of 8 rows its own order of pieces, so ldmatrix finds them on different banks.
// warpwatch: --block 32x4 --fixed-block --n 128 --cover n/2,n/16
#include <cuda_fp16.h>

// Where a row of a tile keeps each of its 8 pieces of 16 bytes.
__device__ int place(int row, int piece) {
    return piece ^ row % 8;
}

// n is a multiple of 64.
__global__ void mma_gemm_swizzled(const half* a, const half* b, float* c, int n) {
    __shared__ uint4 a_tile[64][8];
    __shared__ uint4 b_tile[64][8];
    int lane = threadIdx.x, warp = threadIdx.y;
    int top = blockIdx.y * 64, left = blockIdx.x * 64;
    float sums[8][4] = {};
    for (int first = 0; first < n; first += 64) {
        for (int row = warp * 4 + lane / 8; row < 64; row += 16) {
            int piece = lane % 8;
            a_tile[row][place(row, piece)] = ((const uint4*)(a + (top + row) * n + first))[piece];
            b_tile[row][place(row, piece)] = ((const uint4*)(b + (first + row) * n + left))[piece];
        }
        __syncthreads();
        for (int k = 0; k < 4; ++k) {
            unsigned x[4], y[2];
            int a_row = warp * 16 + lane % 16, b_row = k * 16 + lane % 16;
            unsigned from = __cvta_generic_to_shared(&a_tile[a_row][place(a_row, 2 * k + lane / 16)]);
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                         : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                         : "r"(from));
            for (int j = 0; j < 8; ++j) {
                from = __cvta_generic_to_shared(&b_tile[b_row][place(b_row, j)]);
                asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];"
                             : "=r"(y[0]), "=r"(y[1])
                             : "r"(from));
                float* d = sums[j];
                asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
                    "{%0,%1,%2,%3};"
                    : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                    : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
            }
        }
        __syncthreads();
    }
    for (int j = 0; j < 8; ++j) {
        float* to = c + (top + warp * 16 + lane / 4) * n + left + j * 8 + lane % 4 * 2;
        *(float2*)to = {sums[j][0], sums[j][1]};
        *(float2*)(to + 8 * n) = {sums[j][2], sums[j][3]};
    }
}
