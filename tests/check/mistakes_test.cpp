// Advice is a claim. Each mistake must be found, and be gone from the twin that has followed the first advice.
#include <algorithm>
#include <csignal>

#include "analysis/hazards.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "cli/display.hpp"

namespace ww::test {
namespace {

struct Mistake {
    const char* name;
    const char* kind;
    const char* advice;
    const char* evidence = nullptr;  ///< a part of the message
    bool is_for_gpu = true;          ///< false if a GPU may hang on it, or has no need to refuse it
};

class Mistakes : public OnBothBackends {
protected:
    /// The findings that mean a wrong result, in order. They last until the next run.
    Findings wrong_in(const std::string& program, const std::vector<std::string>& words, int status = 0) {
        std::vector<std::string> command{warpwatch_program(),
                                         "run",
                                         in_checkout("tests/data/mistakes/" + program + ".cu"),
                                         "--backend",
                                         backend_name(GetParam()),
                                         "--repeats",
                                         "1",
                                         "--values",
                                         "off",
                                         "-o",
                                         "run.wwcap",
                                         "--"};
        command.insert(command.end(), words.begin(), words.end());
        const Finished run = run_command({.arguments = command, .directory = scratch_.path()});
        EXPECT_EQ(run.status, status) << run.output;
        capture = load_capture(scratch_ / "run.wwcap");
        Findings all = find_failed_launches(capture);
        for (size_t i = 0; i < capture.launches.size(); ++i)
            std::ranges::copy(Analysis(capture, i).findings, std::back_inserter(all));
        std::erase_if(all, [](const Finding& finding) { return finding.severity() != Severity::wrong; });
        std::ranges::stable_sort(all, ranks_above);
        return all;
    }

    /// The first line of that case to test `Fixed`.
    uint32_t line_of_fix(const std::string& name) const {
        const std::string& text = capture.sources[0].text;
        const size_t start = std::min(text.find("void " + name + "("), text.find("CASE(" + name + ")"));
        return 1 + static_cast<uint32_t>(
                       std::ranges::count(std::string_view(text).substr(0, text.find("Fixed", start)), '\n'));
    }

    void expect_fix_where_advised(const Mistake& mistake, const Finding& finding) const {
        const std::string_view advice = mistake.advice;
        const auto [above, below] = std::minmax(finding.line.line, finding.other_line.line);
        const uint32_t fix = line_of_fix(mistake.name);
        if (advice == "advice.barrier-between" || advice == "advice.fence" || advice == "advice.wait") {
            EXPECT_TRUE(above < fix && fix < below) << above << " " << fix << " " << below;
        } else if (advice == "advice.barrier-ends-pass") {
            EXPECT_EQ(finding.incident->witnesses[0].line.line + 1, fix);
        } else if (advice == "advice.size-in-bytes" || advice == "advice.copy-all" ||
                   advice == "advice.no-early-return") {
            EXPECT_EQ((finding.other_line.known() ? finding.other_line : finding.line).line, fix);
        }
    }

    void expect_mended(const std::string& program, std::initializer_list<Mistake> mistakes) {
        for (const Mistake& mistake : mistakes) {
            if (GetParam() == Backend::gpu && !mistake.is_for_gpu) continue;
            SCOPED_TRACE(mistake.name);
            EXPECT_THAT(wrong_in(program, {mistake.name, "fixed"}), testing::IsEmpty());
            const Findings found = wrong_in(program, {mistake.name});
            EXPECT_THAT(found, testing::AllOf(Not(testing::IsEmpty()), testing::Each(is_a(mistake.kind))));
            if (found.empty()) continue;
            EXPECT_THAT(found[0].advice, says(mistake.advice));
            EXPECT_THAT(found[0].message.text(), HasSubstr(mistake.evidence != nullptr ? mistake.evidence : ""));
            EXPECT_TRUE(found[0].line.known());
            expect_fix_where_advised(mistake, found[0]);
        }
    }

    Capture capture;

private:
    ScratchDirectory scratch_;
};

ON_BOTH_BACKENDS(Mistakes);

TEST_P(Mistakes, InKernelsAreGoneWithTheFirstAdvice) {
    expect_mended("in_kernels", {
                                    {"lost_update", "global-race", "advice.atomic", "total[0]"},
                                    {"shared_counter", "shared-race", "advice.atomic"},
                                    {"grid_barrier", "global-race", "advice.two-launches", "__syncthreads()"},
                                    {"zero_then_add", "global-race", "advice.two-launches"},
                                    {"histogram", "global-race", "advice.atomic"},
                                    {"greatest", "global-race", "advice.atomic"},
                                    {"in_place", "global-race", "advice.other-buffer"},
                                    {"same_elements", "global-race", "advice.own-element-in-grid"},
                                    {"no_fence", "global-race", "advice.fence"},
                                    {"tile_load", "shared-race", "advice.barrier-between", "]["},
                                    {"next_tile", "shared-race", "advice.barrier-ends-pass"},
                                    {"tree", "shared-race", "advice.barrier-ends-pass"},
                                    {"one_line", "shared-race", "advice.split-line"},
                                    {"in_step", "shared-race", "advice.barrier-between"},
                                    {"stale_bins", "uninitialized-read", "advice.clear-shared", "bins[0]"},
                                    {"early_return", "uninitialized-read", "advice.no-early-return", "tile[63]"},
                                    {"guarded_load", "uninitialized-read", "advice.store-all", "tile[50]"},
                                    {"own_counts", "uninitialized-read", "advice.clear-array", "counts[0]"},
                                    {"unset_sum", "uninitialized-read", "advice.set-variable"},
                                    {"own_overrun", "out-of-bounds", "advice.own-array", "first[4]"},
                                    {"two_externs", "aliased-shared", "advice.one-extern"},
                                    {"plus_for_times", "unwritten-output", "advice.usual-index", "189"},
                                    {"wide_steps", "unwritten-output", "advice.usual-index", "244"},
                                    {"from_one", "unwritten-output", "advice.start-at-zero", "out[0]"},
                                    {"no_guard", "out-of-bounds", "advice.guard", "out[100]"},
                                    {"short_tile", "out-of-bounds", "advice.shared-bounds", "tile[48]"},
                                    {"split_barrier", "barrier-divergence", "advice.barrier-after-branch"},
                                    {"half_mask", "inactive-lane-shuffle", "advice.shuffle-mask", "0xffff", false},
                                });
}

TEST_P(Mistakes, OnTheHostAreGoneWithTheFirstAdvice) {
    expect_mended("on_host", {
                                 {"rounds_down", "unwritten-output", "advice.round-up", "232"},
                                 {"narrow_grid", "unwritten-output", "advice.round-up", "80"},
                                 {"low_grid", "unwritten-output", "advice.round-up", "400"},
                                 {"copied_back", "unwritten-output", "advice.round-up", "128"},
                                 {"short_sum", "unread-input", "advice.round-up", "in[768] to in[999]"},
                                 {"overlapping_sum", "unread-input", "advice.usual-index", "259"},
                                 {"one_element", "unwritten-output", "advice.usual-index", "63"},
                                 {"no_length", "unwritten-output", "advice.reach-store", "out[0] to out[999]"},
                                 {"first_block_sum", "unread-input", "advice.usual-index", "in[256] to in[1023]"},
                                 {"first_block_columns", "unwritten-output", "advice.usual-index", "960"},
                                 {"no_memset", "uninitialized-read", "advice.memset", "bins[0]"},
                                 {"managed_no_memset", "uninitialized-read", "advice.memset", "bins[0]"},
                                 {"size_in_elements", "uninitialized-read", "advice.size-in-bytes", "in[250]"},
                                 {"back_in_elements", "unwritten-output", "advice.size-in-bytes", "480"},
                                 {"managed_variable", "missing-sync", "advice.wait", "answer"},
                                 {"size_of_pointer", "uninitialized-read", "advice.copy-all", "in[2]"},
                                 {"read_too_early", "missing-sync", "advice.wait", "out[3]"},
                                 {"other_stream", "missing-sync", "advice.wait", "cudaMemcpyAsync"},
                                 {"unprinted", "missing-sync", "advice.wait-to-print"},
                                 {"wrong_direction", "api-error", "advice.copy-order", "cudaMemcpyDeviceToHost"},
                                 {"too_many_bytes", "api-error", "advice.same-size", "4,000"},
                                 {"memset_on_host", "api-error", "advice.device-pointer"},
                                 {"symbol_address", "api-error", "advice.symbol"},
                                 {"swapped", "invalid-launch", "advice.swap"},
                                 {"no_blocks", "invalid-launch", "advice.round-up-grid"},
                                 {"shared_in_elements", "out-of-bounds", "advice.shared-bytes", "256"},
                                 {"much_shared_in_elements", "out-of-bounds", "advice.shared-bytes", "8,192"},
                                 {"no_shared", "out-of-bounds", "advice.shared-missing"},
                                 {"over_48_kib", "invalid-launch", "advice.opt-in"},
                                 {"host_pointer", "out-of-bounds", "advice.copy-to-device", nullptr, false},
                                 {"null_pointer", "out-of-bounds", "advice.allocate-pointer"},
                                 {"freed_pointer", "out-of-bounds", "advice.free-later", nullptr, false},
                                 {"shallow_copy", "out-of-bounds", "advice.deep-copy", nullptr, false},
                                 {"int_overflow", "out-of-bounds", "advice.wide-index"},
                                 {"misaligned", "kernel-fault", "advice.align", "520"},
                                 {"assertion", "kernel-fault", "advice.assertion", "threadIdx.x < n"},
                                 {"trap", "kernel-fault", "advice.after-fault"},
                             });
}

TEST_P(Mistakes, ThatCrashTheHostAreNamedAndStillCrashIt) {
    EXPECT_THAT(wrong_in("on_host", {"device_pointer", "fixed"}), testing::IsEmpty());
    const Findings found = wrong_in("on_host", {"device_pointer"}, 128 + SIGSEGV);
    ASSERT_THAT(found, ElementsAre(is_a("api-error", says("finding.host-crash"))));
    EXPECT_THAT(std::string(capture.text_of(found[0].line)), HasSubstr("out[0]"));
}

TEST_P(Mistakes, ThatLeaveNoLaunchAreStillDrawn) {
    if (!cli::can_draw()) GTEST_SKIP() << "needs a build with graphics";
    const ScratchDirectory folder;
    const Finished run = run_command(
        {.arguments = {warpwatch_program(), "run", in_checkout("tests/data/mistakes/misaligned.cu"), "--backend",
                       backend_name(GetParam()), "--fail-on", "kernel-fault", "-o", "fault.svg"},
         .directory = folder.path()});
    EXPECT_EQ(run.status, 3) << run.output;
    EXPECT_TRUE(exists(folder / "fault.svg"));
}

TEST_P(Mistakes, AreNotSeenInWhatOnlyLooksLikeThem) {
    for (const char* name :
         {"last_block",  "lock",          "look_back",     "grid_sync", "same_value", "peek_first",     "border",
          "chunks",      "sum_in_chunks", "one_for_block", "quarters",  "spare_room", "smaller_output", "chosen",
          "padded_rows", "unused_halo",   "padding",       "two_views", "waits",      "looks"})
        EXPECT_THAT(wrong_in("sound", {name}), testing::IsEmpty()) << name;
}

}  // namespace
}  // namespace ww::test
