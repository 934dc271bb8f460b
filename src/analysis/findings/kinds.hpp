#pragma once

#include <array>

#include "analysis/findings/finding.hpp"

namespace ww {

// launch_shape.cpp
Findings find_partial_warp(const Analysis& analysis);
Findings find_idle_sms(const Analysis& analysis);
Findings find_tail_wave(const Analysis& analysis);
Findings find_low_occupancy(const Analysis& analysis);
// control_flow.cpp
Findings find_divergence(const Analysis& analysis);
Findings find_removed_branches(const Analysis& analysis);
Findings find_barrier_imbalance(const Analysis& analysis);
// memory_waste.cpp
Findings find_uncoalesced(const Analysis& analysis);
Findings find_bank_conflicts(const Analysis& analysis);
// hot_spots.cpp
Findings find_atomic_contention(const Analysis& analysis);
Findings find_local_memory(const Analysis& analysis);
// races.cpp
Findings find_shared_races(const Analysis& analysis);
FindingKind::OfIncident race_finding, alias_finding;
// synchronization.cpp
Findings find_barrier_divergence(const Analysis& analysis);
Findings find_inactive_lane_shuffles(const Analysis& analysis);
// overruns.cpp
Findings find_overruns(const Analysis& analysis);
FindingKind::OfIncident trespass_finding;
// stopped.cpp
FindingKind::InUnrecorded find_bad_address, find_kernel_fault, find_invalid_launch;
FindingKind::OfIncident unrecorded_fault_finding;
// contents.cpp
FindingKind::OfIncident stale_read_finding, gap_finding, unread_finding;
// host.cpp
FindingKind::OfIncident failed_call_finding, missing_sync_finding;
// wrong_output.cpp
FindingKind::OfIncident wrong_output_finding;

/// The row of a mistake that only its check finds.
constexpr FindingKind checked_kind(std::string_view name, int precedence, checks::Check check,
                                   FindingKind::OfIncident* finding, ProbeLevel needs = ProbeLevel::memory) {
    return {name, Severity::wrong, needs, nullptr, nullptr, precedence, true, check, finding};
}

/// Every kind of finding. Reports, --fail-on, completion and the overview all go by this.
inline constexpr auto kFindingKinds = std::to_array<FindingKind>({
    {"partial-warp", Severity::slow, ProbeLevel::schedule, find_partial_warp},
    {.name = "idle-sms", .severity = Severity::note, .in_launch = find_idle_sms, .leads_overview = false},
    {"tail-wave", Severity::slow, ProbeLevel::schedule, find_tail_wave},
    {.name = "low-occupancy", .severity = Severity::slow, .in_launch = find_low_occupancy, .leads_overview = false},
    {"divergence", Severity::slow, ProbeLevel::branches, find_divergence},
    {"branch-removed", Severity::note, ProbeLevel::schedule, find_removed_branches},
    {"barrier-imbalance", Severity::slow, ProbeLevel::barriers, find_barrier_imbalance},
    {"uncoalesced", Severity::slow, ProbeLevel::memory, find_uncoalesced},
    {"bank-conflict", Severity::slow, ProbeLevel::memory, find_bank_conflicts},
    {"atomic-contention", Severity::slow, ProbeLevel::schedule, find_atomic_contention},
    {"local-memory", Severity::slow, ProbeLevel::schedule, find_local_memory},
    {"shared-race", Severity::wrong, ProbeLevel::memory, find_shared_races, nullptr, 5, true,
     checks::Check::shared_races, race_finding},
    {"barrier-divergence", Severity::wrong, ProbeLevel::memory, find_barrier_divergence, nullptr, 9, true,
     checks::Check::barriers},
    {"inactive-lane-shuffle", Severity::wrong, ProbeLevel::memory, find_inactive_lane_shuffles, nullptr, 3, true,
     checks::Check::shuffles},
    {"out-of-bounds", Severity::wrong, ProbeLevel::memory, find_overruns, find_bad_address, 8, true,
     checks::Check::bounds, trespass_finding},
    {"invalid-launch", Severity::wrong, ProbeLevel::schedule, nullptr, find_invalid_launch, 11},
    {"kernel-fault", Severity::wrong, ProbeLevel::schedule, nullptr, find_kernel_fault, 10, true,
     checks::Check::faults, unrecorded_fault_finding},
    checked_kind("api-error", 12, checks::Check::api_errors, failed_call_finding, ProbeLevel::schedule),
    checked_kind("aliased-shared", 7, checks::Check::aliased_shared, alias_finding),
    checked_kind("unwritten-output", 6, checks::Check::unwritten_outputs, gap_finding),
    checked_kind("unread-input", 6, checks::Check::unwritten_outputs, unread_finding),
    checked_kind("global-race", 4, checks::Check::global_races, race_finding),
    checked_kind("uninitialized-read", 2, checks::Check::uninitialized_reads, stale_read_finding),
    checked_kind("missing-sync", 1, checks::Check::host_sync, missing_sync_finding),
    checked_kind("wrong-output", 0, checks::Check::expected_outputs, wrong_output_finding, ProbeLevel::schedule),
});

/// Null if there is none.
constexpr const FindingKind* find_kind(std::string_view name) {
    for (const FindingKind& kind : kFindingKinds) {
        if (kind.name == name) return &kind;
    }
    return nullptr;
}

/// The same for a name in our own code, which does not compile if it is wrong.
consteval const FindingKind* kind_named(std::string_view name) {
    const FindingKind* kind = find_kind(name);
    return kind->name == name ? kind : nullptr;
}

/// In order of rank.
Findings find_problems(const Analysis& analysis);

/// The findings about a program's host code, and about its launches that have no trace.
Findings find_failed_launches(const Capture& capture);
/// Whether a program's kernels ran without a mistake, but none was recorded, as when all are PyTorch's own.
bool has_only_timeline(const Capture& capture);

}  // namespace ww
