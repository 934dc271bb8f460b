// Four kernels of the gallery in OpenCL C, for bench_simulator to give to PoCL.
#define TILE 16

kernel void matmul_tiled(global const float* a, global const float* b, global float* c, int n) {
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];
    int tx = get_local_id(0), ty = get_local_id(1);
    int row = get_global_id(1);
    int column = get_global_id(0);
    float sum = 0.0f;
    for (int first = 0; first < n; first += TILE) {
        a_tile[ty][tx] = row < n && first + tx < n ? a[row * n + first + tx] : 0.0f;
        b_tile[ty][tx] = first + ty < n && column < n ? b[(first + ty) * n + column] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n) c[row * n + column] = sum;
}

kernel void reduce_sequential(global const int* in, global int* sums, int n) {
    local int partial[1024];
    uint t = get_local_id(0);
    int i = get_global_id(0);
    partial[t] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint left = get_local_size(0); left > 1; left = (left + 1) / 2) {
        if (t < left / 2) partial[t] += partial[t + (left + 1) / 2];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0) sums[get_group_id(0)] = partial[0];
}

kernel void stencil(global const int* in, global int* out, int n) {
    local int tile[1024 + 2];
    int t = get_local_id(0);
    int i = get_global_id(0);
    tile[t + 1] = i < n ? in[i] : 0;
    if (t == 0) tile[0] = i > 0 && i <= n ? in[i - 1] : 0;
    if (t == get_local_size(0) - 1) tile[t + 2] = i + 1 < n ? in[i + 1] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) out[i] = tile[t] + tile[t + 1] + tile[t + 2];
}

kernel void collatz(global int* steps, int n) {
    int i = get_global_id(0);
    if (i >= n) return;
    ulong value = i + 1;
    int count = 0;
    while (value != 1) {
        value = value % 2 == 0 ? value / 2 : 3 * value + 1;
        ++count;
    }
    steps[i] = count;
}
