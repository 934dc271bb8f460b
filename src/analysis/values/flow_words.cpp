#include "analysis/values/flow_words.hpp"

#include <algorithm>
#include <set>

namespace ww::values {
namespace {

constexpr int kSentenceDigits = 4;

Message cell_with_value(const Flow& flow, const Version& version) {
    return say("flow.cell-value", "{cell} = {value}", cell_name(flow, version.cell),
               value_text(flow, version, kSentenceDigits));
}

List named_inputs(const Flow& flow, const Version& version, bool is_address) {
    constexpr size_t kMostNamed = 4;
    std::set<uint32_t> seen;
    std::vector<uint32_t> named;
    for (const Input& input : flow.inputs_of(version)) {
        const uint32_t source = flow.reads[input.read].version;
        if (input.is_address == is_address && seen.insert(source).second && seen.size() <= kMostNamed)
            named.push_back(source);
    }
    // Of many, those that were read together stay together.
    if (named.size() == seen.size())
        std::ranges::stable_sort(named, {}, [&](uint32_t source) { return flow.versions[source].cell; });
    List list{List::Style::all};
    for (const uint32_t source : named) list.items.emplace_back(cell_with_value(flow, flow.versions[source]));
    if (seen.size() > kMostNamed)
        list.items.emplace_back(
            say_n("flow.more-cells", "{count} more cell", "{count} more cells", seen.size() - kMostNamed));
    if (version.has_more_inputs && !is_address)
        list.items.emplace_back(say("flow.unrecorded-inputs", "values that were not recorded"));
    return list;
}

/// The threads that wrote the cell in that version's stage.
std::set<uint32_t> writers_beside(const Flow& flow, const Version& version) {
    std::set<uint32_t> threads;
    for (const uint32_t write : flow.stages[version.stage].writes) {
        if (flow.versions[write].cell == version.cell) threads.insert(flow.versions[write].writer.thread);
    }
    return threads;
}

Message unwritten_history(const Flow& flow, const Version& version) {
    const Message cell = cell_name(flow, version.cell);
    if (!is_inside(flow.memory, version.cell))
        return say("flow.lies-outside", "{cell} is outside its array, so it could hold anything.", cell);
    if (version.origin == Version::Origin::unseen)
        return say("flow.written-unseen", "{cell}. The write was not recorded.", cell_with_value(flow, version));
    if (flow.arrays()[version.cell.array].space == Array::Space::shared)
        return say("flow.never-written", "Nothing had written {cell} yet, so on a GPU it could hold anything.",
                   cell);
    return say("flow.from-start", "{cell}, before this block wrote anything to it.",
               cell_with_value(flow, version));
}

}  // namespace

Message thread_name(const Flow& flow, uint32_t thread) {
    return say("name.thread", "thread {index}", index_text(flow.threads.index_of(thread), flow.threads));
}

std::string array_name(const Flow& flow, uint32_t array) {
    return name_of(flow.arrays()[array]) + (flow.arrays()[array].is_single ? "" : "[]");
}

Message cell_name(const Flow& flow, const Cell& cell) {
    if (!flow.is_variable(cell.array)) return verbatim(name_of(flow.memory, cell));
    const Array& variable = flow.arrays()[cell.array];
    const Message thread = thread_name(flow, static_cast<uint32_t>(cell.element));
    if (variable.name.empty()) return say("flow.sent-by", "what {thread} sends", thread);
    return say("flow.variable-of", "{variable} of {thread}", variable.name + variable.fields[cell.field].path,
               thread);
}

std::string value_text(const Flow& flow, const Version& version, std::optional<int> digits) {
    return flow.has_value(version) ? text_of(*flow.trace, type_of(flow.memory, version.cell), version.bits, digits)
                                   : "?";
}

Message history_of(const Capture& capture, const Flow& flow, uint32_t number) {
    const Version& version = flow.versions[number];
    if (!version.has_writer()) return unwritten_history(flow, version);
    const Message cell = cell_with_value(flow, version);
    const Message thread = thread_name(flow, version.writer.thread);
    const Message line = capture.place_of(flow.line_of(version.writer));
    const List from = named_inputs(flow, version, false);
    const List where = named_inputs(flow, version, true);
    std::vector<Message> parts;
    if (version.origin == Version::Origin::variable && from.items.empty())
        parts.push_back(say("flow.assigned", "{cell}, set at {line}.", cell, line));
    else if (version.origin == Version::Origin::variable)
        parts.push_back(say("flow.assigned-from", "{cell}, set at {line}, from {inputs}.", cell, line, from));
    else if (from.items.empty())
        parts.push_back(say("flow.written", "{cell}, written by {thread} at {line}.", cell, thread, line));
    else
        parts.push_back(say("flow.written-from", "{cell}, written by {thread} at {line}, from {inputs}.", cell,
                            thread, line, from));
    if (!where.items.empty()) parts.push_back(say("flow.address-from", "An index came from {inputs}.", where));
    if (version.origin == Version::Origin::atomic)
        parts.push_back(say_n("flow.atomic-writers", "{count} thread updated it with an atomic.",
                              "{count} threads updated it with atomics, in no fixed order.",
                              writers_beside(flow, version).size()));
    if (version.is_garbage) parts.push_back(say("flow.garbage", "It comes from a cell that could hold anything."));
    return sentences(parts);
}

Mark gravest(Marks marks) {
    int mark = 0;
    while (mark < static_cast<int>(Mark::left_over) && !marks.has(static_cast<Mark>(mark))) ++mark;
    return static_cast<Mark>(mark);
}

Message fault_of(const Flow& flow, const Read& read) {
    const Message cell = cell_name(flow, flow.versions[read.version].cell);
    const Message reader = thread_name(flow, read.reader.thread);
    const Mark mark = gravest(read.marks);
    if (mark == Mark::outside)
        return say("flow.reads-outside", "{Thread} reads {cell}, outside the array", reader, cell);
    if (mark == Mark::unwritten)
        return say("flow.reads-unwritten", "{Thread} reads {cell} before anything has written it", reader, cell);
    if (mark == Mark::left_over)
        return say("flow.reads-left-over", "{Thread} reads {cell}, left over from an earlier iteration", reader,
                   cell);
    return say("flow.reads-by-luck", "{Writer} writes {cell} and {reader} reads it, with no barrier between",
               thread_name(flow, flow.versions[read.rival].writer.thread), cell, reader);
}

Message fault_of(const Flow& flow, const Version& write) {
    const Message cell = cell_name(flow, write.cell);
    if (write.marks.has(Mark::outside))
        return say("flow.writes-outside", "{Thread} writes {cell}, outside the array",
                   thread_name(flow, write.writer.thread), cell);
    std::set<uint32_t> threads;
    for (const Version& other : flow.versions) {
        if (other.cell == write.cell && other.marks.has(Mark::clash) && other.writer.phase == write.writer.phase)
            threads.insert(other.writer.thread);
    }
    return say_n("flow.writes-clash", "{count} thread writes {cell}, with no barrier between",
                 "{count} threads write {cell}, with no barrier between", threads.size(), cell);
}

}  // namespace ww::values
