// lesson: With pinned memory and a stream for each chunk, one chunk is copied while another is worked on.
// warpwatch: --overlap
#include <cstdio>

// Few threads, so that the kernel takes about as long as a copy, and is quick to simulate.
__global__ void work(float* data, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        data[i] = sqrtf(data[i]) + 1.0f;
}

int main() {
    const int chunks = 4, n = 1 << 21;
    const size_t bytes = n * sizeof(float);
    float *host, *device;
    cudaMallocHost(&host, chunks * bytes);
    cudaMalloc(&device, chunks * bytes);
    for (int i = 0; i < chunks * n; ++i) host[i] = 4.0f;
    cudaStream_t streams[chunks];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

    for (int c = 0; c < chunks; ++c) {
        cudaMemcpyAsync(device + c * n, host + c * n, bytes, cudaMemcpyHostToDevice, streams[c]);
        work<<<8, 512, 0, streams[c]>>>(device + c * n, n);
        cudaMemcpyAsync(host + c * n, device + c * n, bytes, cudaMemcpyDeviceToHost, streams[c]);
    }
    cudaDeviceSynchronize();
    printf("%.1f\n", host[chunks * n - 1]);
}
