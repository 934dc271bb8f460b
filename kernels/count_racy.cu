// lesson: Wrong on purpose: every thread reads the same old count, so all but one of the additions are lost.
// warpwatch: --grid 1 --block 8 --arg count=[1]:zeros

__global__ void count_racy(int* count) {
    int old = count[0];
    count[0] = old + 1;
}
