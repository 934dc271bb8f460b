#include "analysis/hazards.hpp"
#include "support/counters.hpp"

namespace ww::test {
namespace {

using Counts = OnHazards;
ON_BOTH_BACKENDS(Counts);

TEST_P(Counts, AndRacesAreThoseOfNvidiasTools) {
    // Ours, in the one column where docs/findings.md explains a difference.
    const std::map<std::string, std::pair<size_t, uint64_t>> differences{
        {"pipeline_overlapped", {5, 192}}, {"pipeline_serial", {5, 192}}, {"producer_consumer", {5, 36}},
        {"racy_half_synced", {5, 4}},      {"racy_histogram", {6, 1}},    {"sound_lock", {6, 0}}};
    const auto theirs = recorded_counters();
    for (const auto& [name, request] : counted_requests()) {
        Counters expected = theirs.at(name);
        if (const auto found = differences.find(name); found != differences.end())
            expected[found->second.first] = found->second.second;
        Counters ours = counters_of(recorded(request));
        ours.resize(expected.size());
        EXPECT_EQ(ours, expected) << name;
    }
}

}  // namespace
}  // namespace ww::test
