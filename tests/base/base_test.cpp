#include <sys/resource.h>

#include <cmath>
#include <csignal>

#include "base/half.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(Text, WritesNumbersForPeople) {
    EXPECT_EQ(grouped(1048576), "1,048,576");
    EXPECT_EQ(counted(1, "warp"), "1 warp");
    EXPECT_EQ(counted(2048, "pass", "passes"), "2,048 passes");
    EXPECT_EQ(three_digits(1.934), "1.93");
    EXPECT_EQ(three_digits(1221.4), "1,221");
    EXPECT_EQ(byte_size(49152), "48 KiB");
}

TEST(Text, NeverRoundsAShareToNothingOrAll) {
    EXPECT_EQ(percent(0), "0%");
    EXPECT_EQ(percent(0.00001), "<0.1%");
    EXPECT_EQ(percent(0.997), "99.7%");
    EXPECT_EQ(percent(1), "100%");
}

TEST(Text, PrintableKeepsChineseAndDropsEscapes) { EXPECT_EQ(printable("线程\x1b[2J\xff"), "线程\uFFFD[2J\uFFFD"); }

TEST(Text, AShellReadsQuotedWordsBackUnchanged) {
    for (const std::string word : {"plain.cu", "a$(echo X).cu", "it's \"here\"", "", "向量 加法", "<<<3, 4>>>"}) {
        EXPECT_EQ(run_command({.arguments = {"sh", "-c", "printf %s " + shell_quoted(word)}}).output, word);
    }
}

TEST(Files, AFailedWriteLeavesTheEarlierFileWhole) {
    const ScratchDirectory scratch;
    write_file(scratch / "kept", "before");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit tiny{100, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tiny);
    const std::string message = error_from<Error>([&] { write_file(scratch / "kept", std::string(10000, 'x')); });
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_THAT(message, HasSubstr("cannot write"));
    EXPECT_EQ(read_file(scratch / "kept"), "before");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST(Half, EveryValueSurvivesWideningAndNarrowing) {
    for (const FloatFormat format : {kHalf, kBrainFloat}) {
        for (uint32_t bits = 0; bits <= UINT16_MAX; ++bits) {
            const double value = widen_float(static_cast<uint16_t>(bits), format);
            ASSERT_EQ(narrow_float(value, format), std::isnan(value) ? 0x7FFF : bits);
        }
    }
    EXPECT_EQ(widen_float(0x7BFF, kHalf), 65504);
    EXPECT_EQ(narrow_float(2049, kHalf), narrow_float(2048, kHalf));
}

}  // namespace
}  // namespace ww::test
