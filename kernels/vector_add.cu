// lesson: The grid is rounded up to whole blocks, so a guard turns away the threads past the end.
// warpwatch: --block 256 --n 1000

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        c[i] = a[i] + b[i];
    }
}
