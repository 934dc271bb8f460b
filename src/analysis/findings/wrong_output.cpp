// An output that differs from the reference that --expect gave.
#include "analysis/analysis.hpp"
#include "analysis/incident_words.hpp"

namespace ww {
namespace {

Message writer_of_wrong_element(const Capture& capture, const checks::Incident& incident) {
    if (incident.witnesses.empty()) return {};
    const checks::Witness& witness = incident.witnesses[0];
    const Message thread = witness_name(incident, witness);
    const std::string element = whole_element_name(incident.memory, witness.offset);
    const Message place = place_of(capture, witness);
    return witness.operation == Operation::atomic
               ? say("wrong-output.updater", "{thread} is among those that updated {element}, at {place}", thread,
                     element, place)
               : say("wrong-output.writer", "{thread} wrote {element} at {place}", thread, element, place);
}

Message wrong_output_advice(const checks::Incident& incident) {
    const Message unwritten =
        incident.cause.id() == "expect.unwritten"
            ? say("advice.cover-output", "See that the grid covers every element, and that no index skips one.")
            : Message();
    if (incident.witnesses.empty())
        return unwritten.empty() ? say("advice.record-stores", "Try a smaller launch, with --probes memory.")
                                 : unwritten;
    const checks::Witness& witness = incident.witnesses[0];
    return sentences({unwritten, say("advice.follow-writer",
                                     "“warpwatch report” with --show-block {block} --show-thread {thread} lists "
                                     "what that thread computed.",
                                     witness.block, witness.thread)});
}

}  // namespace

Finding wrong_output_finding(const Capture& capture, const checks::Incident& incident,
                             const Analysis* /*analysis*/) {
    const values::Array& array = incident.memory;
    const Message extent = say_n("wrong-output.extent", "{count} of the {length} elements of {buffer} is wrong",
                                 "{count} of the {length} elements of {buffer} are wrong", incident.elements,
                                 Count{array.elements()}, array.name);
    const List details{List::Style::clauses,
                       {incident.what, writer_of_wrong_element(capture, incident), incident.cause}};
    return {.message = say("finding.wrong-output", "{extent}: {details}", extent, details),
            .advice = wrong_output_advice(incident),
            .headline = extent};
}

}  // namespace ww
