#include "analysis/excerpts.hpp"

#include "support/common.hpp"

namespace ww::test {
namespace {

std::vector<uint32_t> line_numbers(const Lines& lines) {
    std::vector<uint32_t> numbers(lines.size());
    std::ranges::transform(lines, numbers.begin(), &SourceLine::line);
    return numbers;
}

TEST(Excerpts, AFunctionEndsWithItsBracesOrItsIndentation) {
    const Capture capture{
        .sources = {
            {"a.cu",
             "int x;\n__global__ void k(int* p,\n  int n)\n{\n#pragma unroll\n  if (n) { // }\n  }\n}\nint y;\n"},
            {"b.py", "import x\n@cuda.jit\ndef k(a):\n    a[0] = 1\n\n    a[1] = 2\n\nk[1, 1](a)\n"}}};
    EXPECT_THAT(line_numbers(lines_around(capture, {0, 6})), ElementsAre(2, 3, 4, 5, 6, 7, 8));
    EXPECT_THAT(line_numbers(lines_around(capture, {1, 4})), ElementsAre(3, 4, 5, 6));
    EXPECT_THAT(lines_around(capture, {0, 99}), testing::IsEmpty());
}

TEST(Excerpts, KernelsDifferInTheirCodeAndNotInTheirNames) {
    const auto differing = [](const Capture& one, const Capture& other) {
        return line_numbers(lines_that_differ(one, one.launches[0], other, other.launches[0]));
    };
    EXPECT_THAT(differing(committed("image_columns"), committed("image_rows")), ElementsAre(5, 6));
    EXPECT_THAT(differing(committed("transpose_tiled"), committed("transpose_padded")), ElementsAre(5));
    EXPECT_THAT(differing(committed("even_odd"), committed("even_odd")), testing::IsEmpty());
}

}  // namespace
}  // namespace ww::test
