// Accesses outside their arrays.
#include "analysis/findings/overruns.hpp"

#include <algorithm>
#include <map>

#include "analysis/analysis.hpp"
#include "analysis/incident_words.hpp"
#include "analysis/values/matrix.hpp"
#include "analysis/words.hpp"
#include "base/message_parts.hpp"
#include "capture/amounts.hpp"
#include "capture/value_text.hpp"
#include "source/lexer.hpp"

namespace ww {
namespace {

Message guard_advice(values::Array::Space space, const Capture& capture, SourceLine line) {
    using enum values::Array::Space;
    if (space == local)
        return say("advice.own-array",
                   "That is where the thread's other variables lie. Keep the index within the array, or make that "
                   "longer.");
    if (space == shared) {
        return say("advice.shared-bounds",
                   "Other shared memory lies there. Index it by the thread's place in its block, and make it as "
                   "long as the block needs.");
    }
    if (line.known() && source::language_of(capture.sources[line.file].name) == source::Language::python)
        return say("advice.python-guard",
                   "A GPU often lets this pass unnoticed, because allocations are padded. Guard the access, with "
                   "“if i < n:” in Numba or with a mask in Triton.");
    return say("advice.guard",
               "A GPU often lets this pass unnoticed, because allocations are padded. Guard the access, as in “if "
               "(i < n)”.");
}

Message wide_index_advice() {
    return say("advice.wide-index",
               "Work the index out in 64 bits, as in (size_t)blockIdx.x * blockDim.x + threadIdx.x.");
}

/// An access outside an array, by name.
struct OverrunWords {
    Operation operation = Operation::load;
    Message place;
    Message thread;
    Message element;
    std::string array;
    Message length;
    uint64_t count = 0;

    Message deed() const {
        return for_operation(operation, say("overrun.reads", "{thread} reads {element}", thread, element),
                             say("overrun.writes", "{thread} writes {element}", thread, element),
                             say("overrun.updates", "{thread} updates {element}", thread, element));
    }

    Finding finding() const {
        return {
            .message = say_n(
                "finding.out-of-bounds",
                "At {place}, {deed}, but {buffer} has {length}; {count} access on that line is out of bounds",
                "At {place}, {deed}, but {buffer} has {length}; {count} accesses on that line are out of bounds",
                place, deed(), array, length, count),
            .headline = say("headline.out-of-bounds", "Out of bounds: {deed}, and there are only {length}", deed(),
                            length)};
    }
};

/// One for each line, counting them all. A write is the example where there is one, since it does more harm.
std::map<SourceLine, Overrun> overruns_by_line(const Analysis& analysis) {
    const Launch& launch = analysis.launch;
    const auto writes = [&](const Overrun& overrun) {
        return launch.sites[overrun.first.site].access.operation != Operation::load;
    };
    std::map<SourceLine, Overrun> lines;
    for (const Overrun& overrun : analysis.memory.overruns) {
        const auto [entry, is_new] = lines.try_emplace(launch.sites[overrun.first.site].where, overrun);
        if (is_new) continue;
        const uint64_t count = entry->second.count + overrun.count;
        if (writes(overrun) && !writes(entry->second)) entry->second = overrun;
        entry->second.count = count;
    }
    return lines;
}

Finding overrun_finding(const Analysis& analysis, SourceLine line, const Overrun& overrun) {
    const Launch& launch = analysis.launch;
    const Access& access = launch.sites[overrun.first.site].access;
    const Message thread =
        say("name.thread-of-block", "{thread} of {block}", thread_name(launch, overrun.first.warp, overrun.lane),
            block_of_warp(launch, overrun.first.warp));
    // One access may take several elements.
    const uint32_t size = values::element_bytes(analysis.capture, launch, *overrun.region);
    Finding finding = OverrunWords{access.operation,
                                   analysis.capture.place_of(line),
                                   thread,
                                   element_name(overrun.region, overrun.address, size),
                                   overrun.region->name,
                                   amount::elements(overrun.region->bytes / size),
                                   overrun.count}
                          .finding();
    finding.line = line;
    finding.advice =
        guard_advice(is_shared(overrun.address) ? values::Array::Space::shared : values::Array::Space::global,
                     analysis.capture, line);
    if (checks::has_overflowed(static_cast<int64_t>(overrun.address - overrun.region->base) / size))
        finding.advice = wide_index_advice();
    finding.view = is_shared(overrun.address) ? view_id::kBanks : view_id::kIndex;
    finding.warp = overrun.first.warp;
    finding.accesses = {overrun.first};
    return finding;
}

Message dynamic_shared_advice(const Capture& capture, const Message& cause) {
    if (!capture.is_program)
        return say("advice.shared-flag",
                   "Give an extern __shared__ array its size in bytes, as in --shared block*4.");
    return count_in(cause, "given") == 0 ? say("advice.shared-missing",
                                               "An extern __shared__ array has its size from the launch: <<<grid, "
                                               "block, length * sizeof(element)>>>.")
                                         : say("advice.shared-bytes",
                                               "The third number in <<<>>> is in bytes, and not in elements: "
                                               "multiply the length by sizeof(element).");
}

}  // namespace

Message address_advice(const Capture& capture, const Message& reason) {
    const auto has = [&](std::string_view id) { return find_part(reason, id) != nullptr; };
    if (const Message* cause = find_part(reason, "cause.dynamic-shared"))
        return dynamic_shared_advice(capture, *cause);
    if (has("cause.overflow")) return wide_index_advice();
    if (has("cause.null-pointer"))
        return say("advice.allocate-pointer",
                   "Allocate it before the launch, and check that cudaMalloc succeeded.");
    if (has("cause.freed-pointer"))
        return say("advice.free-later", "Call cudaFree only after the last launch that uses it.");
    if (has("cause.host-pointer"))
        return say("advice.copy-to-device",
                   "A kernel cannot use the host's own memory. Allocate with cudaMalloc, copy the data there, and "
                   "pass that pointer.");
    if (has("cause.stored-pointer"))
        return say("advice.deep-copy",
                   "Copying a struct or a table copies its pointers, and not what they point to. Give each its own "
                   "cudaMalloc.");
    if (has("fault.stack-limit"))
        return say("advice.stack",
                   "Make the recursion shallower, or call cudaDeviceSetLimit(cudaLimitStackSize, …).");
    return say("advice.check-index", "Check the index against the array's length.");
}

Findings find_overruns(const Analysis& analysis) {
    const Launch& launch = analysis.launch;
    const auto is_incident = [&](SourceLine line) {
        return std::ranges::any_of(launch.checks.incidents, [&](const checks::Incident& one) {
            return one.check == checks::Check::bounds && one.line == line;
        });
    };
    const std::map<SourceLine, Overrun> lines = overruns_by_line(analysis);
    Findings findings;
    for (const auto& [line, overrun] : lines) {
        if (!is_incident(line)) findings.push_back(overrun_finding(analysis, line, overrun));
    }
    if (const Stray& stray = launch.stray;
        !stray.what.empty() && !lines.contains(stray.line) && !is_incident(stray.line)) {
        findings.push_back({.line = stray.line,
                            .message = say("finding.stray", "{Stray}", stray.what),
                            .advice = guard_advice(values::Array::Space::global, analysis.capture, stray.line),
                            .view = view_id::kIndex});
    }
    return findings;
}

Finding trespass_finding(const Capture& capture, const checks::Incident& incident, const Analysis* analysis) {
    const values::Array& array = incident.memory;
    Finding finding{.message = say("finding.stray", "{Stray}", incident.what), .view = view_id::kIndex};
    if (!incident.witnesses.empty()) {
        const checks::Witness& witness = incident.witnesses[0];
        finding = OverrunWords{witness.operation,
                               place_of(capture, witness),
                               witness_name(incident, witness),
                               verbatim(whole_element_name(array, witness.offset)),
                               values::name_of(array),
                               amount::elements(array.elements()),
                               count_in(incident.what, "count")}
                      .finding();
    }
    // Where there are events for it, another view shows the whole warp.
    const auto recorded = analysis != nullptr ? overruns_by_line(*analysis) : std::map<SourceLine, Overrun>{};
    if (const auto overrun = recorded.find(incident.line); overrun != recorded.end())
        finding = overrun_finding(*analysis, incident.line, overrun->second);
    finding.advice = guard_advice(array.space, capture, incident.line);
    if (incident.cause.empty()) return finding;
    finding.message = say("finding.because", "{finding}; {cause}", finding.message, incident.cause);
    finding.advice = address_advice(capture, incident.cause);
    return finding;
}

}  // namespace ww
