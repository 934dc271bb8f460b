// Prints the host's time for one launch in µs, over as many as its argument says, after as many again.
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void tick(int* count) { ++*count; }

int main(int, char** argv) {
    const int launches = std::atoi(argv[1]);
    int* count;
    cudaMalloc(&count, sizeof(int));
    cudaMemset(count, 0, sizeof(int));
    std::chrono::duration<double, std::micro> time{};
    for (int round = 0; round < 2; ++round) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < launches; ++i) tick<<<1, 1>>>(count);
        time = std::chrono::steady_clock::now() - start;
        cudaDeviceSynchronize();
    }
    std::printf("%f\n", time.count() / launches);
}
