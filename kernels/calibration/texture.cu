// Prints texture_latency for a device's file: how much longer a fetch takes than a load, when L1 has both.
// A lone kernel cannot be given a texture, so this is a program: nvcc -run texture.cu
#include <cstdio>

constexpr int kSteps = 512;

__global__ void compare(cudaTextureObject_t texture, const int* zeros) {
    int at = 0;
    float extra = 0;
    for (int pass = 0; pass < 2; ++pass) {  // the first warms the caches
        long long start = clock64();
        for (int k = 0; k < kSteps; ++k) at = tex1Dfetch<int>(texture, at);
        long long middle = clock64();
        for (int k = 0; k < kSteps; ++k) at = __ldg(zeros + at);
        extra = float(middle - start - (clock64() - middle)) / kSteps;
    }
    printf("\"texture_latency\": %.4g,\n", extra + at);
}

int main() {
    int* zeros = nullptr;
    cudaMalloc(&zeros, 1024);
    cudaMemset(zeros, 0, 1024);
    cudaResourceDesc resource{cudaResourceTypeLinear};
    resource.res.linear = {zeros, cudaCreateChannelDesc<int>(), 1024};
    cudaTextureDesc sampling{};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    compare<<<1, 1>>>(texture, zeros);
    return cudaDeviceSynchronize();
}
