// kernels/matmul_tiled.cu in OpenCL C, for Oclgrind.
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
