// A row of 258 floats does not end on a multiple of 16 bytes.

__global__ void brighten(float* image, int width) {
    float4* row = (float4*)(image + blockIdx.x * width);
    float4 pixels = row[threadIdx.x];
    pixels.x += 1;
    row[threadIdx.x] = pixels;
}

int main() {
    float* image;
    cudaMalloc(&image, 12 * 258 * sizeof(float));
    cudaMemset(image, 0, 12 * 258 * sizeof(float));
    brighten<<<12, 64>>>(image, 258);
    cudaDeviceSynchronize();
}
