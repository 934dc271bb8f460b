#include "analysis/coverage.hpp"

#include <algorithm>
#include <array>

namespace ww {
namespace {

using checks::Check;
using checks::Coverage;

struct CheckRow {
    enum class Evidence : uint8_t {
        events,    ///< the analysis reads them, unless the launch has a word of its own
        launches,  ///< each one's check reports
        host,      ///< only a program has one
        outputs,
    };

    Check check;
    std::string_view key;
    Phrase name;
    Evidence evidence = Evidence::launches;
};

constexpr auto kCheckRows = std::to_array<CheckRow>({
    {Check::bounds, "bounds", phrase("bounds"), CheckRow::Evidence::events},
    {Check::shared_races, "shared-races", phrase("shared races"), CheckRow::Evidence::events},
    {Check::global_races, "global-races", phrase("global races")},
    {Check::uninitialized_reads, "uninitialized-reads", phrase("uninitialized reads")},
    {Check::unwritten_outputs, "unwritten-outputs", phrase("unwritten outputs")},
    {Check::aliased_shared, "aliased-shared", phrase("aliased shared arrays")},
    {Check::barriers, "barriers", phrase("barriers"), CheckRow::Evidence::events},
    {Check::shuffles, "shuffles", phrase("shuffles"), CheckRow::Evidence::events},
    {Check::faults, "faults", phrase("faults")},
    {Check::host_sync, "host-sync", phrase("host syncs"), CheckRow::Evidence::host},
    {Check::api_errors, "api-errors", phrase("API errors"), CheckRow::Evidence::host},
    {Check::expected_outputs, "results", phrase("results"), CheckRow::Evidence::outputs},
});

const CheckRow& row_for(Check check) { return *std::ranges::find(kCheckRows, check, &CheckRow::check); }

Coverage coverage_by_events(const Capture& capture, const Launch& launch, Check check) {
    // The simulator watches the bounds of every block that it runs.
    const bool needs_events = check != Check::bounds || capture.origin == Origin::measured;
    if (launch.level < ProbeLevel::memory)
        return {check, !needs_events, say("coverage.too-light", "that needs --probes memory")};
    if (check == Check::barriers ? launch.has_unseen_waits()
                                 : check == Check::shared_races && launch.has_other_orderings())
        return {check, false,
                launch.has_unseen_waits()
                    ? say("coverage.unseen-waits", "threads synchronize in ways that are not recorded")
                    : say("coverage.other-orderings", "only a simulated run follows its waits and copies")};
    if (!launch.has_every_block()) return {check, true, say("coverage.blocks", "not every block was recorded")};
    if (needs_events && launch.dropped_events > 0)
        return {check, true, say("coverage.dropped", "events were dropped")};
    if (needs_events && !launch.event_sample.is_everything())
        return {check, true, say("coverage.sampled", "only a sample of the blocks has events")};
    if (check == Check::bounds && launch.has_unseen_accesses())
        return {check, true, say("coverage.unseen-addresses", "some instructions' addresses are not recorded")};
    if (check == Check::shuffles && launch.as_written &&
        std::ranges::count(launch.sites, SiteKind::shuffle, &Site::kind) > 0)
        return {check, true, say("coverage.only-masks", "with --as-written, only their masks are checked")};
    return {check};
}

bool has_untraced_launches(const Capture& capture, std::span<const Launch* const> launches) {
    const auto ran = [](const Unrecorded& launch) { return launch.cause != Unrecorded::Cause::invalid; };
    return std::ranges::any_of(launches, [](const Launch* launch) { return launch->later_launches > 0; }) ||
           (launches.size() == capture.launches.size() && std::ranges::any_of(capture.unrecorded, ran));
}

std::vector<Coverage> coverage_of(const Capture& capture, std::span<const Launch* const> launches,
                                  const CheckRow& row) {
    using Evidence = CheckRow::Evidence;
    std::vector<Coverage> all;
    const auto take = [&](const checks::Results& results) {
        const size_t before = all.size();
        std::ranges::copy_if(results.coverage, std::back_inserter(all),
                             [&](const Coverage& one) { return one.check == row.check; });
        return all.size() > before;
    };
    const bool has_general_word = take(capture.checks);
    bool reads_events = false;
    for (const Launch* launch : launches) {
        if (take(launch->checks) || row.evidence != Evidence::events) continue;
        all.push_back(coverage_by_events(capture, *launch, row.check));
        reads_events = true;
    }
    if (all.empty() && row.evidence == Evidence::outputs)
        return {{row.check, false, say("coverage.no-reference", "no reference was given with --expect")}};
    if (all.empty() || row.check == Check::api_errors || row.evidence == Evidence::outputs) return all;
    // A GPU runs them unseen. The simulator's checks follow them, and say so.
    const bool misses_untraced = reads_events || !has_general_word || capture.origin == Origin::measured;
    if (misses_untraced && row.check != Check::faults && has_untraced_launches(capture, launches))
        all.push_back({row.check, false, say("coverage.untraced", "some launches were not recorded")});
    return all;
}

Scrutiny summed_up(Check check, const std::vector<Coverage>& all) {
    using enum Scrutiny::Extent;
    Scrutiny scrutiny{check};
    for (const Coverage& one : all) {
        if (!one.gap.empty() && std::ranges::count(scrutiny.gaps, one.gap.id(), &Message::id) == 0)
            scrutiny.gaps.push_back(one.gap);
    }
    scrutiny.is_rehearsed = std::ranges::any_of(all, &Coverage::is_rehearsed);
    if (std::ranges::any_of(all, &Coverage::was_made))
        scrutiny.extent = scrutiny.gaps.empty() && std::ranges::all_of(all, &Coverage::was_made) ? whole : part;
    return scrutiny;
}

}  // namespace

std::string_view key_of(Check check) { return row_for(check).key; }

std::string_view key_of(Scrutiny::Extent extent) {
    return std::array{"whole", "part", "none"}[static_cast<size_t>(extent)];
}

Message name_of(Check check) { return verbatim(row_for(check).name); }

Scrutinies scrutinize(const Capture& capture, std::span<const Launch* const> launches) {
    Scrutinies all;
    for (const CheckRow& row : kCheckRows) {
        const bool has_kernels = !capture.launches.empty() || !capture.unrecorded.empty();
        if (row.evidence == CheckRow::Evidence::host ? capture.is_program : has_kernels)
            all.push_back(summed_up(row.check, coverage_of(capture, launches, row)));
    }
    return all;
}

Message coverage_line(const Scrutinies& all) {
    std::array<List, 3> names;
    for (const Scrutiny& scrutiny : all) {
        const bool is_results =
            scrutiny.check == Check::expected_outputs && scrutiny.extent == Scrutiny::Extent::none;
        names[static_cast<size_t>(scrutiny.extent)].items.emplace_back(
            is_results ? say("coverage.results", "whether the results are right") : name_of(scrutiny.check));
    }
    const auto& [whole, part, none] = names;
    return sentences(
        {whole.items.empty() ? Message() : say("coverage.whole", "Checked: {checks}.", whole),
         part.items.empty() ? Message() : say("coverage.part", "Checked in part: {checks}.", part),
         none.items.empty() ? Message() : say("coverage.none", "Not checked: {checks}.", none),
         std::ranges::none_of(all, &Scrutiny::is_rehearsed)
             ? Message()
             : say("coverage.rehearsed", "Memory was checked in a simulated run on the same inputs.")});
}

std::vector<Message> shortfalls_in(const Scrutinies& all) {
    std::vector<std::pair<Message, List>> reasons;
    const auto add = [&](const Message& reason, Check check) {
        auto known = std::ranges::find(reasons, reason, &std::pair<Message, List>::first);
        if (known == reasons.end()) known = reasons.insert(known, {reason, {List::Style::all}});
        known->second.items.emplace_back(name_of(check));
    };
    for (const Scrutiny& scrutiny : all) {
        for (const Message& gap : scrutiny.gaps) add(gap, scrutiny.check);
        if (scrutiny.gaps.empty() && scrutiny.extent != Scrutiny::Extent::whole)
            add(say("coverage.no-word", "the capture has no record of such a check"), scrutiny.check);
    }
    std::vector<Message> statements;
    statements.reserve(reasons.size());
    for (const auto& [reason, names] : reasons)
        statements.push_back(say("coverage.shortfall", "{checks} ({reason})", names, reason));
    return statements;
}

}  // namespace ww
