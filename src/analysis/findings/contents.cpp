// Memory that nothing wrote before it was read, or that a launch was meant to write or read, and did not.
#include "analysis/analysis.hpp"
#include "analysis/incident_words.hpp"
#include "capture/value_text.hpp"

namespace ww {
namespace {

using checks::Incident;

Message bytes_advice(const Message& place, const values::Array& array) {
    return say("advice.size-in-bytes", "The size at {place} is in bytes: multiply it by sizeof({type}).", place,
               array.type.empty() ? values::name_of(array) + "[0]" : array.type);
}

Message stale_advice(const Capture& capture, const Incident& incident) {
    const std::string& cause = incident.cause.id();
    const std::string array = values::name_of(incident.memory);
    const Message other = capture.place_of(incident.other_line);
    if (cause == "stale.size-in-elements") return bytes_advice(other, incident.memory);
    if (cause == "stale.short-copy")
        return say("advice.copy-all", "Give the call at {place} the whole size, in bytes.", other);
    if (cause == "stale.never-set")
        return say("advice.memset", "Clear {array} with cudaMemset, or copy its data in, before the launch.",
                   array);
    if (cause == "stale.left-out")
        return say("advice.write-first",
                   "See that whatever fills {array} covers all that is read, or clear it with cudaMemset first.",
                   array);
    if (cause == "stale.not-cleared")
        return say("advice.clear-shared",
                   "Set {array} at the start of the kernel, and call __syncthreads() before using it.", array);
    if (cause == "stale.early-return")
        return say("advice.no-early-return",
                   "Do not return at {place}. Let every thread store to {array}, 0 if it has no data, and guard "
                   "only the use of global memory.",
                   other, array);
    if (cause == "stale.own-array")
        return say("advice.clear-array", "Give the array first values where it is declared.");
    return incident.other_line.known()
               ? say("advice.store-all",
                     "At {place}, store every element of {array} that is read, with 0 where there is no data.",
                     other, array)
               : say("advice.store-all-somewhere",
                     "Store every element of {array} that is read, with 0 where there is no data.", array);
}

Message gap_advice(const Incident& incident) {
    const std::string& sort = incident.what.id();
    if (sort == "unwritten.short-grid" || sort == "unread.short-grid")
        return say("advice.round-up",
                   "Round the grid up, as in (n + block - 1) / block along each axis, and keep a guard such as “if "
                   "(i < n)”.");
    if (sort == "unwritten.unreached")
        return say("advice.reach-store",
                   "Check the condition before that line, and the index and the sizes that it compares.");
    if (sort == "unwritten.late-start")
        return say("advice.start-at-zero",
                   "The first thread's index should be 0: look for an offset, such as + 1.");
    return say("advice.usual-index",
               "Check the index. One that counts each element once is blockIdx.x * blockDim.x + threadIdx.x.");
}

Finding short_copy_finding(const Capture& capture, const Incident& incident) {
    const values::Array& array = incident.memory;
    const Message place = capture.place_of(incident.line);
    const Message extent =
        say("unwritten.not-copied", "{missed} of the {length} elements of {array} are never copied back",
            Count{incident.elements}, Count{array.elements()}, values::name_of(array));
    return {.message = say("finding.short-copy", "{extent}: at {place}, {cause}", extent, place, incident.what),
            .advice = bytes_advice(place, array),
            .headline = extent};
}

}  // namespace

Finding stale_read_finding(const Capture& capture, const Incident& incident, const Analysis* /*analysis*/) {
    if (incident.witnesses.empty()) return {.message = incident.what};
    const checks::Witness& witness = incident.witnesses[0];
    const Message thread = witness_name(incident, witness);
    const Message place = place_of(capture, witness);
    if (incident.what.id() == "stale.variable") {
        return {.message = say("finding.unset-variable",
                               "At {place}, {thread} computes with a variable that nothing has set", place, thread),
                .advice = say("advice.set-variable",
                              "Give it a first value where it is declared, as in “float sum = 0;”.")};
    }
    const std::string element = element_name(incident.memory, witness.offset);
    const auto value = value_text(incident.memory, witness);
    const Message read =
        value ? say("stale.finds", "{thread} finds {value} in {element}, which nothing has written", thread, *value,
                    element)
              : say("stale.uses", "{thread} uses {element}, which nothing has written", thread, element);
    return {.message = say("finding.uninitialized", "At {place}, {read}; {cause}", place, read, incident.cause),
            .advice = stale_advice(capture, incident),
            .headline = say("headline.uninitialized",
                            "Uninitialized: {thread} reads {element}, which nothing has written", thread, element)};
}

Finding gap_finding(const Capture& capture, const Incident& incident, const Analysis* /*analysis*/) {
    if (incident.what.id() == "unwritten.short-copy") return short_copy_finding(capture, incident);
    constexpr size_t kMostNamed = 2;
    const values::Array& array = incident.memory;
    const Message extent = say_n("unwritten.extent", "{count} of the {length} elements of {array} is never written",
                                 "{count} of the {length} elements of {array} are never written", incident.elements,
                                 Count{array.elements()}, values::name_of(array));
    List stretches{incident.extents.size() > kMostNamed ? List::Style::commas : List::Style::all};
    for (size_t i = 0; i < std::min(incident.extents.size(), kMostNamed); ++i)
        stretches.items.emplace_back(extent_name(array, incident.extents[i]));
    if (incident.extents.size() > kMostNamed) stretches.items.emplace_back("…");
    List details{List::Style::clauses, {incident.what}};
    for (const checks::Witness& witness : incident.witnesses) {
        details.items.emplace_back(say("deed.writes", "{thread} writes {element} at {place}",
                                       witness_name(incident, witness), whole_element_name(array, witness.offset),
                                       place_of(capture, witness)));
    }
    details.items.emplace_back(incident.cause);
    return {.message = say("finding.unwritten", "{extent} ({stretches}): {details}", extent, stretches, details),
            .advice = gap_advice(incident),
            .headline = say("headline.unwritten", "{extent}: {why}", extent, incident.what)};
}

Finding unread_finding(const Capture& capture, const Incident& incident, const Analysis* /*analysis*/) {
    if (incident.witnesses.empty() || incident.extents.empty()) return {.message = incident.what};
    const values::Array& array = incident.memory;
    const checks::Witness& last = incident.witnesses[0];
    const Message extent = say_n("unread.extent", "{count} of the {length} elements of {array} is never read",
                                 "{count} of the {length} elements of {array} are never read", incident.elements,
                                 Count{array.elements()}, values::name_of(array));
    return {.message =
                say("finding.unread", "{extent} ({stretch}): {why}; the last, {thread}, reads {element} at {place}",
                    extent, extent_name(array, incident.extents[0]), incident.what, witness_name(incident, last),
                    whole_element_name(array, last.offset), place_of(capture, last)),
            .advice = gap_advice(incident),
            .headline = say("headline.unread", "{extent}: {why}", extent, incident.what)};
}

}  // namespace ww
