// nvcc: -lcublas -lcurand
// The products are of small whole numbers, so that the order of their sums does not matter.
#include <cublas_v2.h>
#include <curand.h>

#include "show.hpp"

template <class T>
T* counting(int step) {
    T numbers[2048], *on_device = nullptr;
    for (int i = 0; i < 2048; ++i) numbers[i] = T(float(i * step % 7 - 3));
    cudaMalloc(&on_device, sizeof numbers);
    VALUE(cublasSetVector(2048, sizeof(T), numbers, 1, on_device, 1));
    return on_device;
}

void products() {
    cublasHandle_t blas;
    VALUE(cublasCreate(&blas));
    const float two = 2, one = 1;
    float *a = counting<float>(1), *b = counting<float>(3), *c = counting<float>(5);
    VALUE(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, 9, 5, 11, &two, a, 12, b, 6, &one, c, 10));
    VALUE(cublasSgemmStridedBatched(blas, CUBLAS_OP_T, CUBLAS_OP_N, 4, 3, 5, &one, a, 5, 20, b, 5, 0, &one, c + 100,
                                    4, 16, 3));
    VALUE(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 9, 5, 11, &two, a, 8, b, 11, &one, c, 10));
    half *x = counting<half>(1), *y = counting<half>(2), *z = counting<half>(4);
    VALUE(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 16, 8, 16, &two, x, CUDA_R_16F, 16, y, CUDA_R_16F, 16, &one,
                       c + 512, CUDA_R_32F, 16, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    VALUE(digest(c, 4096));
    VALUE(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    VALUE(cublasHgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, x + 5, x, 8, y, 8, x + 4, z, 8));
    VALUE(digest(z, 256));
    VALUE(cublasDestroy(blas));
}

void numbers() {
    for (const curandRngType kind : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
        curandGenerator_t generator;
        int* out = zeros(1000);
        VALUE(curandCreateGenerator(&generator, kind));
        VALUE(curandSetPseudoRandomGeneratorSeed(generator, 7));
        VALUE(curandGenerate(generator, (unsigned*)out, 500));
        VALUE(curandGenerateUniform(generator, (float*)out + 500, 500));
        VALUE(digest(out, 4000));
        VALUE(curandGenerateNormal(generator, (float*)out, 7, 0, 1));
        VALUE(curandDestroyGenerator(generator));
    }
}

int main() {
    SECTION(products);
    SECTION(numbers);
}
