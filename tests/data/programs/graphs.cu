// A captured graph with two branches, one built by hand, and NVTX ranges around them.
#include <nvtx3/nvToolsExt.h>

#include <cstdio>

__global__ void scale(unsigned* data, int rounds) {
    unsigned value = data[threadIdx.x];
    for (int k = 0; k < rounds; ++k) value = value * value + 7;
    data[threadIdx.x] = value % 1000;
}

__global__ void gather(unsigned* a, const unsigned* b) { a[threadIdx.x] += b[threadIdx.x]; }

int main() {
    unsigned *a, *b, result;
    cudaMalloc(&a, 256);
    cudaMalloc(&b, 256);
    cudaMemset(a, 1, 256);
    cudaStream_t trunk, branch;
    cudaStreamCreate(&trunk);
    cudaStreamCreate(&branch);
    cudaEvent_t forked, joined;
    cudaEventCreate(&forked);
    cudaEventCreate(&joined);

    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(b, 2, 256, trunk);
    cudaEventRecord(forked, trunk);
    cudaStreamWaitEvent(branch, forked);
    scale<<<1, 64, 0, trunk>>>(a, 20000);
    scale<<<1, 64, 0, branch>>>(b, 10000);
    cudaEventRecord(joined, branch);
    cudaStreamWaitEvent(trunk, joined);
    gather<<<1, 64, 0, trunk>>>(a, b);
    cudaStreamEndCapture(trunk, &graph);
    cudaGraphInstantiate(&exec, graph);
    nvtxRangePushA("captured");
    for (int i = 0; i < 2; ++i) cudaGraphLaunch(exec, trunk);
    cudaStreamSynchronize(trunk);
    nvtxRangePop();

    cudaGraphCreate(&graph, 0);
    void* arguments[] = {&a, &b};
    const cudaKernelNodeParams by_hand{(void*)gather, 1, 32, 0, arguments, nullptr};
    cudaGraphNode_t node;
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &by_hand);
    cudaGraphInstantiate(&exec, graph);
    nvtxRangePushA("by hand");
    cudaGraphLaunch(exec, trunk);
    cudaMemcpy(&result, a + 3, sizeof result, cudaMemcpyDeviceToHost);
    nvtxRangePop();
    printf("%s %u\n", cudaGetErrorName(cudaGetLastError()), result);
}
