#include "compile/fragment.hpp"

#include "support/common.hpp"

namespace ww::test {
namespace {

Message verdict_on_paste(const std::string& code) {
    const ScratchDirectory scratch;
    write_file(scratch / "pasted.cu", code);
    try {
        simulated({.target = scratch / "pasted.cu"});
    } catch (const InputError& error) {
        return error.message();
    }
    return {};
}

TEST(Fragments, AreToldWhatIsMissing) {
    NEEDS_TOOLKIT();
    EXPECT_THAT(
        verdict_on_paste("int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i < n) c[i] = sqrtf(a[i]) + b[i];\n"),
        says("fragment.body", {{"heading", "__global__ void kernel(float* c, float* a, float* b, int n) {"}}));
    EXPECT_THAT(verdict_on_paste("__global__ void k(int* p) {\n  *p = 1;\n  ...\n}\n"),
                says("fragment.dots", {{"line", 3}}));
    EXPECT_THAT(verdict_on_paste("__global__ void k(int* p) {\n  *p = …;\n}\n"),
                says("fragment.dots", {{"line", 2}}));
    EXPECT_THAT(verdict_on_paste("__global__ void k(int* p) { *p = 1; }\nk<<<1, 32>>>(p);\n"),
                says("fragment.launch", {{"line", 2}}));
    EXPECT_THAT(verdict_on_paste("__global__ void k(int* p) { __shared__ int s[TILE_WIDTH]; *p = s[0]; }\n"),
                says("fragment.constant", {{"name", "TILE_WIDTH"}}));
}

TEST(Fragments, AreNotSeenInOtherMistakes) {
    NEEDS_TOOLKIT();
    EXPECT_EQ(
        verdict_on_paste("template <class... T> __device__ int f(T... t) { return oops; }\n__global__ void k(int* "
                         "p) { *p = f(threadIdx.x); }\n")
            .id(),
        "compile.failed");
}

}  // namespace
}  // namespace ww::test
