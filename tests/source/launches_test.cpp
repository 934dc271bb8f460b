#include "source/launches.hpp"

#include <gmock/gmock.h>

namespace ww::source {
namespace {

TEST(LaunchLines, AreThoseThatNameTheKernelBeforeTheBrackets) {
    const Index index(
        "add<<<1, 2>>>(); add<<<2, 1>>>();\n"
        "// add<<<1, 2>>>();\n"
        "other<add><<<1, 2>>>(); re_add<<<1, 2>>>();\n"
        "ns::add<pair<int, 2>>\n"
        "    <<<1, 2>>>();\n"
        "#define GO add <<<1, 2>>>()");
    EXPECT_THAT(lines_launching(index, "add"), testing::ElementsAre(1, 4, 6));
    EXPECT_TRUE(uses_cuda(index));
    EXPECT_FALSE(uses_cuda(Index("puts(\"<<<\"); // __global__")));
}

TEST(SourceLaunches, AResultIsDiscardedOnlyByAWholeStatement) {
    const source::Index index("{ f(1,\n 2);\nif (a) ::f();\nCHECK(f());\nint e = f();\nif (f()) {}\n// f();\n}");
    for (uint32_t line = 1; line <= 7; ++line)
        EXPECT_EQ(source::discards_result(index, line, "f"), line <= 3) << line;
}

}  // namespace
}  // namespace ww::source
