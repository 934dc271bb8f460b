// lesson: A 3D block is flattened x first, then y, then z, and only then cut into warps.
// warpwatch: --block 4x4x4 --n 8

__global__ void index_3d(int* out, int width, int height, int depth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < width && y < height && z < depth) {
        out[(z * height + y) * width + x] = 10000 * z + 100 * y + x;
    }
}
