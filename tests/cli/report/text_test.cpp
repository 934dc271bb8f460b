#include "capture/note.hpp"
#include "cli/report.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(ReportText, ASummaryOfAnAutotunedProgramStaysShort) {
    Capture capture = committed("streams");
    capture.launches.resize(43, capture.launches[0]);
    for (const uint64_t count : {100, 23})
        capture.unrecorded.push_back({.kernel = "matmul", .reason = note("skipped.full"), .count = count});
    const Analysis first(capture, 0);
    const std::string summary = cli::summary_text(capture, {&first});
    EXPECT_THAT(summary,
                AllOf(HasSubstr("\n   39 "), Not(HasSubstr("\n   40 ")), HasSubstr("has 3 more launches")));
    EXPECT_THAT(summary, HasSubstr("123 launches of matmul not recorded"));
    EXPECT_THAT(cli::report_text(capture, {&first}), HasSubstr("\n   42 "));
}

}  // namespace
}  // namespace ww::test
