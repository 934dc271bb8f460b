#include <fmt/core.h>

#include "analysis/hazards.hpp"
#include "capture/amounts.hpp"
#include "support/gallery_reference.hpp"
#include "target/gallery.hpp"

namespace ww::test {
namespace {

std::vector<std::string> kinds_found(const Request& request) {
    const Capture capture = simulated(request);
    std::vector<std::string> kinds;
    for (const Finding& finding : Analysis(capture, 0).findings) kinds.emplace_back(finding.kind->name);
    return kinds;
}

TEST(Findings, LeadWithWhatEachKernelWasWrittenToShow) {
    EXPECT_THAT(kinds_found({.target = "diverge_even_odd", .launch = {.block = "64", .n = "128"}}),
                ElementsAre("divergence", "idle-sms"));
    EXPECT_THAT(kinds_found({.target = "diverge_by_warp", .launch = {.block = "64", .n = "128"}}),
                ElementsAre("idle-sms"));
    EXPECT_THAT(kinds_found({.target = "straggler"}), ElementsAre("barrier-imbalance", "idle-sms"));
    EXPECT_THAT(kinds_found({.target = "tail_wave", .sms = 4, .blocks_per_sm = 2}), ElementsAre("tail-wave"));
    EXPECT_THAT(kinds_found({.target = "copy", .launch = {.block = "33", .n = "33*200"}}),
                ElementsAre("partial-warp"));
    EXPECT_THAT(kinds_found({.target = "copy", .launch = {.block = "32", .n = "32*5000"}}),
                ElementsAre("low-occupancy"));
}

TEST(Findings, WrongResultsRankAboveAnyCost) {
    const Finding race{.kind = kind_named("shared-race")};
    const Finding split{.kind = kind_named("barrier-divergence")};
    const Finding costly{.kind = kind_named("divergence"), .cost = 50};
    const Finding cheap{.kind = kind_named("uncoalesced"), .cost = 0.1};
    EXPECT_TRUE(ranks_above(split, race) && ranks_above(race, costly) && ranks_above(costly, cheap));
    EXPECT_FALSE(ranks_above(race, race));
}

TEST(Findings, EveryKindIsInTheManualWithItsSeverity) {
    const std::string manual = read_file(in_checkout("docs/findings.md"));
    for (const FindingKind& kind : kFindingKinds)
        EXPECT_THAT(manual, HasSubstr(fmt::format("| `{}` | {} |", kind.name, to_string(kind.severity))));
}

using Lessons = OnHazards;
ON_BOTH_BACKENDS(Lessons);

TEST_P(Lessons, TheGallerysFindingsAreThoseItTeaches) {
    const std::map<std::string, std::vector<testing::Matcher<const Finding&>>> expected{
        {"barrier_in_branch",
         {is_a("barrier-divergence", says("finding.skipped-barrier", {{"block", block_number(0)},
                                                                      {"waiter", thread_number(0)},
                                                                      {"barrier", line_number(10)},
                                                                      {"thread", thread_number(64)}})),
          is_a("shared-race")}},
        {"count_racy", {is_a("global-race", says("finding.lost-update"))}},
        {"image_columns",
         {is_a("uncoalesced",
               AllOf(says("finding.uncoalesced", {{"place", line_number(8)}, {"sectors", 32}, {"enough", 4}}),
                     says("access.load-from", {{"buffer", "image"}})))}},
        {"missing_barrier",
         {is_a("shared-race",
               AllOf(says("deed.writes-value", {{"element", verbatim("mailbox")}, {"place", line_number(7)}}),
                     says("deed.reads", {{"place", line_number(10)}}), says("name.thread", {{"index", "127"}})))}},
        {"missing_guard",
         {is_a("out-of-bounds",
               AllOf(says("finding.out-of-bounds",
                          {{"place", line_number(6)}, {"length", amount::elements(100)}, {"count", 84}}),
                     says("overrun.writes", {{"element", element_at("c", 100)}}),
                     says("name.thread-of-block", {{"thread", thread_number(4)}, {"block", block_number(3)}})))}},
        {"missing_lanes",
         {is_a("inactive-lane-shuffle",
               AllOf(says("finding.blind-shuffle", {{"place", line_number(7)}}),
                     says("shuffle.many-read-missing-lanes",
                          {{"readers", lanes_in(0xFFF0)}, {"warp", 5}, {"sources", lanes_in(0xFFF00000)}})))}},
        {"mma_gemm", {is_a("bank-conflict"), is_a("bank-conflict")}},
        {"wmma_gemm", {is_a("uncoalesced"), is_a("uncoalesced")}},
        {"transpose_naive", {is_a("uncoalesced")}},
        {"transpose_tiled",
         {is_a("bank-conflict", AllOf(says("finding.bank-conflict", {{"place", line_number(12)}, {"passes", 32}}),
                                      says("access.load-from", {{"buffer", "tile"}})))}}};
    for (const std::string& name : gallery::names()) {
        if (name.starts_with("index")) continue;  // their blocks are too narrow to coalesce
        const Findings alarms = alarms_in(recorded({.target = name, .launch = {.n = modest_size_of(name)}}));
        const auto found = expected.find(name);
        EXPECT_THAT(alarms,
                    testing::ElementsAreArray(found == expected.end() ? decltype(found->second){} : found->second))
            << name;
    }
}

}  // namespace
}  // namespace ww::test
