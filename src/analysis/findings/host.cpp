// What a program did wrong on the host.
#include "analysis/analysis.hpp"
#include "analysis/incident_words.hpp"
#include "base/message_parts.hpp"

namespace ww {
namespace {

Message call_advice(const Message& cause) {
    const std::string& id = cause.id();
    if (id == "call.wrong-direction")
        return say("advice.direction", "Write {fitting}.", argument_of(cause, "fitting"));
    if (id == "call.swapped-pointers")
        return say("advice.copy-order",
                   "The destination comes first, and then the source. Swap them, or write {fitting}.",
                   argument_of(cause, "fitting"));
    if (id == "call.host-destination" || id == "call.host-source")
        return say("advice.device-pointer", "Pass the pointer that cudaMalloc gave.");
    if (id == "call.past-destination" || id == "call.past-source" || id == "call.past-symbol")
        return say("advice.same-size", "Use one size, in bytes, for the allocation and for this call.");
    if (id == "call.null-pointer")
        return say("advice.allocate-first",
                   "Allocate it first. A function that does so must take the pointer by reference.");
    if (id == "call.freed-pointer") return say("advice.free-last", "Free it once, after its last use.");
    if (id == "call.no-symbol") return say("advice.symbol", "Pass the variable itself, with no & and no quotes.");
    if (id == "call.negative-size")
        return say("advice.size-t", "The size has overflowed an int: work it out as a size_t.");
    if (id == "call.no-room")
        return say("advice.smaller", "The device has not that much room. Ask for less, or work in pieces.");
    return {};
}

}  // namespace

Finding failed_call_finding(const Capture& capture, const checks::Incident& incident,
                            const Analysis* /*analysis*/) {
    const Message place = capture.place_of(incident.line);
    if (incident.what.id() == "host.device-memory") {
        return {.message =
                    say("finding.host-crash", "At {place}, {mistake}; that ends the program", place, incident.what),
                .advice = say("advice.host-copy",
                              "Keep a copy on the host, and move it with cudaMemcpy. Or allocate with "
                              "cudaMallocManaged, which both can reach."),
                .headline = say("headline.host-crash", "The program crashed: the host used the device's memory")};
    }
    return {.message = incident.cause.empty()
                           ? say("finding.api-error", "At {place}, {failure}, and the program never looks", place,
                                 incident.what)
                           : say("finding.api-error-because",
                                 "At {place}, {failure}, and the program never looks: {cause}", place,
                                 incident.what, incident.cause),
            .advice =
                sentences({call_advice(incident.cause),
                           say("advice.check-calls",
                               "Check what each call returns, since a failed one does nothing and says nothing.")}),
            .headline = say("headline.api-error", "{failure}, and the program never looks", incident.what),
            .is_harmless = incident.what.id() == "call.hint-failed"};
}

Finding missing_sync_finding(const Capture& capture, const checks::Incident& incident,
                             const Analysis* /*analysis*/) {
    const Message place = capture.place_of(incident.line);
    if (incident.what.id() == "wait.exit") {
        return {
            .message = say("finding.unprinted", "After the launch at {place}, {mistake}; a GPU may lose that text",
                           place, incident.what),
            .advice = say("advice.wait-to-print", "Call cudaDeviceSynchronize() after {place}.", place),
            .headline = say("headline.unprinted", "The program ends without waiting for what {kernel} prints",
                            incident.kernel)};
    }
    const Message queued = capture.place_of(incident.other_line);
    const List details{List::Style::clauses,
                       {incident.what,
                        incident.extents.empty() ? Message()
                                                 : say("wait.element", "that is {element}",
                                                       extent_name(incident.memory, incident.extents[0])),
                        incident.cause}};
    return {.message = say("finding.missing-sync", "At {place}, {details}", place, details),
            .advice = say("advice.wait",
                          "The call at {queued} returns before the work is done. Call cudaDeviceSynchronize() "
                          "after it, and before {place}.",
                          queued, place),
            .view = incident.memory.elements() > 1 ? view_id::kCells : view_id::kOverview,
            .headline = say("headline.missing-sync", "Too early: {mistake}", incident.what)};
}

}  // namespace ww
