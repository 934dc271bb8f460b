// Accesses to one place by two threads, with nothing to order them.
#include "analysis/races.hpp"

#include <algorithm>
#include <map>

#include "analysis/analysis.hpp"
#include "analysis/incident_words.hpp"
#include "analysis/words.hpp"
#include "capture/note.hpp"

namespace ww {
namespace {

using checks::Incident;
using checks::Witness;

/// One side of a race, by name.
struct Party {
    Message thread;
    Operation operation = Operation::load;
    Message place;
    std::optional<std::string> value;

    Message deed(const Message& element) const {
        if (value)
            return say("deed.writes-value", "{thread} writes {value} to {element} at {place}", thread, *value,
                       element, place);
        return for_operation(operation,
                             say("deed.reads", "{thread} reads {element} at {place}", thread, element, place),
                             say("deed.writes", "{thread} writes {element} at {place}", thread, element, place),
                             say("deed.updates", "{thread} updates {element} at {place}", thread, element, place));
    }
};

Message race_message(const Party& first, const Party& second, const Message& element, const Message& why) {
    return say("finding.race", "{First}, and {second}; {why}", first.deed(element), second.deed(element), why);
}

Message race_headline(const Party& first, const Party& second, const Message& element) {
    if (first.operation != Operation::load && second.operation != Operation::load)
        return say("headline.race.writers", "A race: {first} and {second} both write {element}, in either order",
                   first.thread, second.thread, element);
    const bool reads_first = first.operation == Operation::load;
    return say("headline.race.reader", "A race: {reader} may read {element} before or after {writer} writes it",
               (reads_first ? first : second).thread, element, (reads_first ? second : first).thread);
}

/// For two threads of one block. The places are in the order in which a thread comes to them.
Message order_advice(const Party& first, const Party& second, bool is_one_warp, bool is_next_pass) {
    const char* barrier = is_one_warp ? "__syncwarp()" : "__syncthreads()";
    const Message why =
        is_one_warp ? say("advice.lanes-drift", "Even the lanes of one warp need not keep in step.") : Message();
    if (is_next_pass) {
        return sentences(
            {why, say("advice.barrier-ends-pass",
                      "Put {barrier} at the end of the loop's body, after {place} and outside any “if”.", barrier,
                      first.place)});
    }
    if (first.place != second.place) {
        return sentences(
            {why, say("advice.barrier-between",
                      "Put {barrier} after {first} and before {second}, where every thread reaches it.", barrier,
                      first.place, second.place)});
    }
    if (first.operation != Operation::load && second.operation != Operation::load)
        return say(
            "advice.own-element",
            "Give each thread an element of its own, by correcting the index, or let only one thread write.");
    return sentences(
        {why, say("advice.split-line",
                  "Split {place}: read into a variable, call {barrier} in every thread, and then write.",
                  first.place, barrier)});
}

Message race_advice(const Incident& incident, const Party& first, const Party& second, const Message& element) {
    const Witness& a = incident.witnesses[0];
    const Witness& b = incident.witnesses[1];
    const std::string& sort = incident.what.id();
    if (sort == "race.lost-update")
        return say("advice.atomic",
                   "Use one atomic call, such as atomicAdd(&{element}, …) for a sum or atomicMax for a maximum. Or "
                   "give each thread an element of its own.",
                   element);
    if (sort == "race.no-fence")
        return say("advice.fence",
                   "Call __threadfence() after {place}, before the flag is set or the lock is opened.",
                   first.place);
    if (sort == "race.still-multiplying")
        return say(
            "advice.await-wgmma",
            "Wait for the wgmma at {first} with wgmma.wait_group before the barrier or the arrival that lets "
            "{second} fill its tile again. A wait for groups leaves the latest ones at work.",
            first.place, second.place);
    if (sort == "race.not-awaited")
        return say(
            "advice.await-copy",
            "Wait for the copy at {first} before {second}: for its group, or on its mbarrier. A barrier of the "
            "block does not wait for copies, and a wait for groups leaves the latest ones in flight.",
            first.place, second.place);
    if (a.block != b.block && incident.check == checks::Check::shared_races)
        return say(
            "advice.cluster-sync",
            "Put cluster.sync() after {first} and before {second}, where every thread of the cluster reaches it.",
            first.place, second.place);
    if (a.block == b.block && incident.cause.id() == "race.of-copy")
        return say(
            "advice.order-copy",
            "A thread waits only for its own copies, so put __syncthreads() between that wait and the reads, or "
            "let every reader wait on the mbarrier. Before the buffer is filled again, wait for its readers.");
    if (a.block == b.block)
        return order_advice(first, second, a.thread / kWarpSize == b.thread / kWarpSize, sort == "race.next-pass");
    if (sort == "race.block-barrier" || a.line != b.line) {
        return say(
            "advice.two-launches",
            "Blocks cannot wait for each other. End the kernel after {first}, and do {second} in a second launch.",
            first.place, second.place);
    }
    if (a.operation == Operation::load || b.operation == Operation::load)
        return say("advice.other-buffer",
                   "Read from one buffer and write to another, and swap them between launches.");
    return say("advice.own-element-in-grid",
               "Give each thread an element of its own: see that the index counts blockIdx too. For a total, use "
               "an atomic.");
}

}  // namespace

Finding race_finding(const Capture& capture, const Incident& incident, const Analysis* /*analysis*/) {
    if (incident.witnesses.size() < 2) return {.message = incident.what};
    const auto party = [&](const Witness& witness) {
        return Party{witness_name(incident, witness), witness.operation, place_of(capture, witness),
                     value_text(incident.memory, witness)};
    };
    const Party first = party(incident.witnesses[0]);
    const Party second = party(incident.witnesses[1]);
    const Message element = verbatim(element_name(incident.memory, incident.witnesses[0].offset));
    const bool is_update = incident.what.id() == "race.lost-update";
    return {
        .message = is_update
                       ? say("finding.lost-update", "{First} and {second} both update {element} at {place}; {why}",
                             first.thread, second.thread, element, capture.place_of(incident.line), incident.what)
                       : race_message(first, second, element, incident.what),
        .advice = race_advice(incident, first, second, element),
        .headline = is_update ? say("headline.lost-update",
                                    "A race: {first} and {second} both update {element}, and one update is lost",
                                    first.thread, second.thread, element)
                              : race_headline(first, second, element)};
}

Finding alias_finding(const Capture& capture, const Incident& incident, const Analysis* /*analysis*/) {
    if (incident.witnesses.size() < 3) return {.message = incident.what};
    const std::string element = element_name(incident.memory, incident.witnesses[0].offset);
    return {
        .message =
            say("finding.aliased",
                "{Cause}: what {first} writes to {element} is overwritten at {second}, before {third} reads it",
                incident.what, place_of(capture, incident.witnesses[0]), element,
                place_of(capture, incident.witnesses[1]), place_of(capture, incident.witnesses[2])),
        .advice = say(
            "advice.one-extern",
            "Declare one extern __shared__ array, and point the others into it, as in “float* b = a + length;”."),
        .headline = say("headline.aliased", "{Cause}", incident.what)};
}

Findings find_shared_races(const Analysis& analysis) {
    const Launch& launch = analysis.launch;
    if (launch.checks.has_made(checks::Check::shared_races)) return {};
    std::map<SourceLine, Race> lines;
    for (const Race& race : find_races(launch)) {
        Race& widest = lines.try_emplace(launch.sites[race.writer.at.site].where, race).first->second;
        if (widest.writer.at.warp == widest.other.at.warp && race.writer.at.warp != race.other.at.warp)
            widest = race;
    }
    Findings findings;
    for (const auto& [line, race] : lines) {
        const auto party = [&](const Race::Side& side) {
            const Site& site = launch.sites[side.at.site];
            return Party{thread_name(launch, side.at.warp, side.lane), site.access.operation,
                         analysis.capture.place_of(site)};
        };
        const bool writes_first = race.writer.at.site <= race.other.at.site;
        const Party first = party(writes_first ? race.writer : race.other);
        const Party second = party(writes_first ? race.other : race.writer);
        const Site& writer = launch.sites[race.writer.at.site];
        const Message element =
            element_name(region_for(launch, writer, race.address), race.address, writer.access.bytes);
        findings.push_back({.line = line,
                            .message = say("finding.race-in-block", "In {block}, {race}",
                                           block_of_warp(launch, race.writer.at.warp),
                                           say("finding.race-in-events", "{first}, and {second}; {why}",
                                               first.deed(element), second.deed(element), note("race.plain"))),
                            .advice = order_advice(first, second, race.writer.at.warp == race.other.at.warp, false),
                            .view = view_id::kBarriers,
                            .warp = race.writer.at.warp,
                            .accesses = {race.writer.at, race.other.at},
                            .headline = race_headline(first, second, element),
                            .other_line = launch.sites[race.other.at.site].where});
    }
    return findings;
}

}  // namespace ww
