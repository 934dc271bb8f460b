// lesson: Wrong on purpose: with no bounds guard, the last block's spare threads run off the end of the arrays.
// warpwatch: --block 32 --n 100

__global__ void missing_guard(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] + b[i];
}
