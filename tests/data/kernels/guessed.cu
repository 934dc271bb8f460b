// Correct kernels, but for the last, that say nothing of how to launch them.

__global__ void block_of_128(const float* in, float* out, int n) {
    __shared__ float tile[128];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
    if (i < n) out[i] = tile[127 - threadIdx.x];
}

__global__ void tile_of_32(const float* in, float* out, int n) {
    __shared__ float tile[32][33];
    tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y) * n + blockIdx.x * 32 + threadIdx.x];
    __syncthreads();
    out[(blockIdx.x * 32 + threadIdx.y) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void invert_rgba(unsigned char* image, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int channel = 0; i < n && channel < 3; ++channel) image[4 * i + channel] = 255 - image[4 * i + channel];
}

__global__ void matrix_by_vector(const float* matrix, const float* x, float* y, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; row < rows && k < cols; ++k) sum += matrix[row * cols + k] * x[k];
    if (row < rows) y[row] = sum;
}

__global__ void one_block(int* data) { data[threadIdx.x] += threadIdx.x; }

__global__ void unguarded(const float* in, float* out, int n) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = in[0];
}
