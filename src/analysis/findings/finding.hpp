#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/limits.hpp"
#include "analysis/requests.hpp"
#include "analysis/view_id.hpp"
#include "capture/capture.hpp"

namespace ww {

struct Analysis;
struct FindingKind;

enum class Severity : uint8_t {
    note,   ///< true, but no problem
    slow,   ///< fixing it would save time
    wrong,  ///< the result can be wrong
};

std::string_view to_string(Severity severity);

/// The thread that made a mistake in a launch which has no trace.
struct Culprit {
    LaunchShape shape;
    Dim3 block;
    Dim3 thread;
};

/// Something about a launch that its author would want to know.
struct Finding {
    const FindingKind* kind = nullptr;  ///< set from the table, not by whoever finds it
    SourceLine line;
    double cost = 0;  ///< for ranking: its saving, or else roughly the share of the GPU's effort that it wastes
    Message message;  ///< the evidence, in one sentence
    Message advice;
    ViewId view;                     ///< the one that shows it
    std::optional<size_t> warp;      ///< position in Launch::warps of an example
    std::vector<AccessAt> accesses;  ///< the example's: one, or the two sides of a race
    Message headline;                ///< if the view can mark the example, a title for it
    SourceLine other_line;
    const checks::Incident* incident = nullptr;  ///< in the capture, if it comes from one
    std::string launch;  ///< as in "add<<<4, 256>>>", if it comes from an incident or a launch with no trace
    std::optional<Culprit> culprit;
    /// Set where this one is less than its kind is: true, but no problem.
    bool is_harmless = false;
    bool is_rehearsed = false;     ///< a GPU ran the launch, but this was seen in a simulated run before it
    std::optional<Relief> relief;  ///< of a slow finding, what its fix would spare
    std::optional<double> saving;  ///< and what share of the time that is, if the launch is large enough to tell

    Severity severity() const;
};

using Findings = std::vector<Finding>;

/// A row of kFindingKinds.
struct FindingKind {
    /// Looks at a launch that left no trace.
    using InUnrecorded = std::optional<Finding>(const Capture&, const Unrecorded&);
    /// Puts an incident into words. The analysis is of its launch, or null if that has no trace. The lines, the
    /// warp and the view need be given only where they are not the incident's own.
    using OfIncident = Finding(const Capture&, const checks::Incident&, const Analysis*);

    std::string_view name;  ///< for --fail-on and in JSON
    Severity severity = Severity::slow;
    ProbeLevel needs = ProbeLevel::schedule;  ///< the least that must be recorded to tell
    /// Looks at a recorded launch, and gives at most one finding for each source line.
    Findings (*in_launch)(const Analysis&) = nullptr;
    InUnrecorded* in_unrecorded = nullptr;
    /// Among wrong results, the one that is likelier to be the cause of the others has more.
    int precedence = 0;
    bool leads_overview = true;          ///< false for what is about the launch's size more than about its code
    std::optional<checks::Check> check;  ///< that looks for it
    OfIncident* of_incident = nullptr;
};

inline Severity Finding::severity() const { return is_harmless ? Severity::note : kind->severity; }

/// What can give wrong results comes first, and then what costs most.
bool ranks_above(const Finding& a, const Finding& b);

}  // namespace ww
