// lesson: An atomic reads, adds and writes as one step, so the threads take turns and none is lost.
// warpwatch: --grid 1 --block 8 --arg count=[1]:zeros

__global__ void count_atomic(int* count) {
    atomicAdd(&count[0], 1);
}
