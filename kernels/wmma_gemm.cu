// lesson: A warp multiplies whole 16×16 tiles on the tensor cores, and each lane holds a few elements of each.
// warpwatch: --block 64x2 --fixed-block --n 64 --cover 2*n,n/16
#include <mma.h>
using namespace nvcuda;

// n is a multiple of 32.
__global__ void wmma_gemm(const half* a, const half* b, float* c, int n) {
    int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16;
    int column = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_part;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0.0f);
    for (int k = 0; k < n; k += 16) {
        wmma::load_matrix_sync(a_part, a + row * n + k, n);
        wmma::load_matrix_sync(b_part, b + k * n + column, n);
        wmma::mma_sync(sum, a_part, b_part, sum);
    }
    wmma::store_matrix_sync(c + row * n + column, sum, n, wmma::mem_row_major);
}
