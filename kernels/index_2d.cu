// lesson: x is the column and y the row; a warp is 32 threads in a row-by-row walk of its block.
// warpwatch: --block 16x8 --n 40

__global__ void index_2d(int* out, int width, int height) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column < width && row < height) {
        out[row * width + column] = 1000 * row + column;
    }
}
