// cuBLAS's matrix products, which programs use for their reference results. They are computed on the host. The
// types are plain, so that a toolkit without cuBLAS will do.
#include <library_types.h>

#include "api.hpp"

using namespace ww::shim;

namespace {

using ww::bridge::Gemm;
using Number = Gemm::Number;

// cublasStatus_t
constexpr int kBlasSuccess = 0;
constexpr int kBlasNotInitialized = 1;
constexpr int kBlasInvalidValue = 7;
constexpr int kBlasFailed = 13;

struct BlasHandle {
    cudaStream_t stream = nullptr;
    int math_mode = 0;
    int pointer_mode = 0;
};

Number number_of(int type) {
    switch (type) {
        case CUDA_R_64F: return Number::f64;
        case CUDA_R_32F: return Number::f32;
        case CUDA_R_16F: return Number::f16;
        case CUDA_R_16BF: return Number::bf16;
        case CUDA_R_32I: return Number::s32;
        case CUDA_R_8I: return Number::s8;
        default: gpu().lacks("cublasGemmEx (complex, fp8)");
    }
    return Number::f32;
}

/// The type of alpha and beta, by cublasComputeType_t.
int scale_type_of(int compute) {
    switch (compute / 2) {
        case 64 / 2: return CUDA_R_16F;
        case 70 / 2: return CUDA_R_64F;
        case 72 / 2: return CUDA_R_32I;
        default: return CUDA_R_32F;
    }
}

Gemm::Matrix operand_at(const void* start, int type, int leading, long long stride = 0) {
    return {const_cast<void*>(start), number_of(type), leading, stride};
}

int run_gemm(const BlasHandle* handle, const Gemm& gemm) {
    if (handle == nullptr) return kBlasNotInitialized;
    if (device_fault() != cudaSuccess) return kBlasFailed;
    return gpu().multiply(gemm) ? kBlasSuccess : kBlasInvalidValue;
}

int copy_columns(void* to, int to_pitch, const void* from, int from_pitch, int rows, int columns, int size) {
    if (rows < 0 || columns < 0 || size <= 0 || to_pitch <= 0 || from_pitch <= 0) return kBlasInvalidValue;
    const auto bytes = [&](int elements) { return static_cast<size_t>(elements) * static_cast<size_t>(size); };
    return cudaMemcpy2D(to, bytes(to_pitch), from, bytes(from_pitch), bytes(rows), static_cast<size_t>(columns),
                        cudaMemcpyDefault) == cudaSuccess
               ? kBlasSuccess
               : kBlasFailed;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#define BLAS extern "C" [[gnu::weak]] int

#define BLAS_SETTING(set, get, field)                            \
    BLAS set(void* handle, decltype(BlasHandle::field) value) {  \
        if (handle == nullptr) return kBlasNotInitialized;       \
        static_cast<BlasHandle*>(handle)->field = value;         \
        return kBlasSuccess;                                     \
    }                                                            \
    BLAS get(void* handle, decltype(BlasHandle::field)* value) { \
        if (handle == nullptr) return kBlasNotInitialized;       \
        *value = static_cast<BlasHandle*>(handle)->field;        \
        return kBlasSuccess;                                     \
    }

BLAS_SETTING(cublasSetStream_v2, cublasGetStream_v2, stream)
BLAS_SETTING(cublasSetMathMode, cublasGetMathMode, math_mode)
BLAS_SETTING(cublasSetPointerMode_v2, cublasGetPointerMode_v2, pointer_mode)

BLAS cublasCreate_v2(void** handle) {
    *handle = new BlasHandle;
    return kBlasSuccess;
}

BLAS cublasDestroy_v2(void* handle) {
    delete static_cast<BlasHandle*>(handle);
    return handle != nullptr ? kBlasSuccess : kBlasNotInitialized;
}

// Programs make one of these beside the other, and may never use it.
BLAS cublasLtCreate(void** handle) { return cublasCreate_v2(handle); }
BLAS cublasLtDestroy(void* handle) { return cublasDestroy_v2(handle); }
BLAS cublasSetWorkspace_v2(void* handle, void* /*start*/, size_t /*bytes*/) {
    return handle != nullptr ? kBlasSuccess : kBlasNotInitialized;
}

BLAS cublasSetMatrix(int rows, int columns, int size, const void* from, int from_pitch, void* to, int to_pitch) {
    return copy_columns(to, to_pitch, from, from_pitch, rows, columns, size);
}
BLAS cublasGetMatrix(int rows, int columns, int size, const void* from, int from_pitch, void* to, int to_pitch) {
    return copy_columns(to, to_pitch, from, from_pitch, rows, columns, size);
}
BLAS cublasSetVector(int length, int size, const void* from, int from_step, void* to, int to_step) {
    return copy_columns(to, to_step, from, from_step, 1, length, size);
}
BLAS cublasGetVector(int length, int size, const void* from, int from_step, void* to, int to_step) {
    return copy_columns(to, to_step, from, from_step, 1, length, size);
}

BLAS cublasGemmStridedBatchedEx(void* handle, int flips_a, int flips_b, int m, int n, int k, const void* alpha,
                                const void* a, int a_type, int lda, long long a_stride, const void* b, int b_type,
                                int ldb, long long b_stride, const void* beta, void* c, int c_type, int ldc,
                                long long c_stride, int batches, int compute, int /*algorithm*/) {
    const int scale = scale_type_of(compute);
    return run_gemm(static_cast<BlasHandle*>(handle),
                    {flips_a != 0, flips_b != 0, m, n, k, batches, operand_at(alpha, scale, 1),
                     operand_at(a, a_type, lda, a_stride), operand_at(b, b_type, ldb, b_stride),
                     operand_at(beta, scale, 1), operand_at(c, c_type, ldc, c_stride)});
}

BLAS cublasGemmEx(void* handle, int flips_a, int flips_b, int m, int n, int k, const void* alpha, const void* a,
                  int a_type, int lda, const void* b, int b_type, int ldb, const void* beta, void* c, int c_type,
                  int ldc, int compute, int algorithm) {
    return cublasGemmStridedBatchedEx(handle, flips_a, flips_b, m, n, k, alpha, a, a_type, lda, 0, b, b_type, ldb,
                                      0, beta, c, c_type, ldc, 0, 1, compute, algorithm);
}

BLAS cublasSgemmEx(void* handle, int flips_a, int flips_b, int m, int n, int k, const void* alpha, const void* a,
                   int a_type, int lda, const void* b, int b_type, int ldb, const void* beta, void* c, int c_type,
                   int ldc) {
    return cublasGemmEx(handle, flips_a, flips_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type,
                        ldc, 68, 0);
}

#define BLAS_GEMM(one, batched, type, compute)                                                                     \
    BLAS batched(void* handle, int flips_a, int flips_b, int m, int n, int k, const void* alpha, const void* a,    \
                 int lda, long long a_stride, const void* b, int ldb, long long b_stride, const void* beta,        \
                 void* c, int ldc, long long c_stride, int batches) {                                              \
        return cublasGemmStridedBatchedEx(handle, flips_a, flips_b, m, n, k, alpha, a, type, lda, a_stride, b,     \
                                          type, ldb, b_stride, beta, c, type, ldc, c_stride, batches, compute, 0); \
    }                                                                                                              \
    BLAS one(void* handle, int flips_a, int flips_b, int m, int n, int k, const void* alpha, const void* a,        \
             int lda, const void* b, int ldb, const void* beta, void* c, int ldc) {                                \
        return batched(handle, flips_a, flips_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);        \
    }

BLAS_GEMM(cublasHgemm, cublasHgemmStridedBatched, CUDA_R_16F, 64)
BLAS_GEMM(cublasSgemm_v2, cublasSgemmStridedBatched, CUDA_R_32F, 68)
BLAS_GEMM(cublasDgemm_v2, cublasDgemmStridedBatched, CUDA_R_64F, 70)
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
