#include "analysis/values/flow_story.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/values/flow_patterns.hpp"
#include "analysis/values/flow_words.hpp"

namespace ww::values {
namespace {

bool is_in_shared(const Flow& flow, const Cell& cell) {
    return !flow.is_variable(cell.array) && flow.arrays()[cell.array].space == Array::Space::shared;
}

List array_names(const Flow& flow, const std::set<uint32_t>& arrays) {
    List names{List::Style::all};
    for (const uint32_t array : arrays) names.items.emplace_back(array_name(flow, array));
    return names;
}

/// The first, since those after it may be its effects; and of those in one phase, the gravest.
std::optional<Story> first_mistake(const Flow& flow) {
    std::optional<Story> story;
    std::pair<uint32_t, Mark> best{kNone, Mark::left_over};
    const auto consider = [&](Marks marks, uint32_t phase, const Story& candidate) {
        if (!marks.any() || std::pair(phase, gravest(marks)) >= best) return;
        best = {phase, gravest(marks)};
        story = candidate;
    };
    for (uint32_t at = 0; at < flow.versions.size(); ++at) {
        const Version& write = flow.versions[at];
        if (!write.marks.any()) continue;
        // Threads that all store one value, such as a flag, leave the same whoever is last.
        const bool is_harmless =
            !write.marks.has(Mark::outside) && write.input_count == 0 &&
            (write.previous == kNone || !flow.versions[write.previous].marks.has(Mark::clash) ||
             flow.versions[write.previous].bits == write.bits);
        if (!is_harmless) consider(write.marks, write.writer.phase, {.write = at});
    }
    for (uint32_t at = 0; at < flow.reads.size(); ++at) {
        const Read& read = flow.reads[at];
        // Threads that race to update one cell are told as that.
        if (!read.marks.any() ||
            (read.marks.is_luck() && flow.versions[read.rival].marks.has(Mark::clash) && story))
            continue;
        consider(read.marks, read.reader.phase, {.read = at});
    }
    if (!story) return story;
    if (const auto write = story->write) story->finding = fault_of(flow, flow.versions[*write]);
    if (const auto read = story->read) story->finding = fault_of(flow, flow.reads[*read]);
    return story;
}

Message atomic_story(const Flow& flow) {
    std::map<uint32_t, std::map<Cell, uint64_t>> updates;
    for (const Version& version : flow.versions) {
        if (version.origin == Version::Origin::atomic) ++updates[version.cell.array][version.cell];
    }
    Message story;
    uint64_t busiest = 1;
    for (const auto& [array, cells] : updates) {
        uint64_t all = 0;
        uint64_t most = 0;
        for (const auto& [cell, count] : cells) {
            all += count;
            most = std::max(most, count);
        }
        if (most <= busiest) continue;
        busiest = most;
        story = cells.size() == 1
                    ? say("flow.atomics-on-one", "{atomics} atomics take turns at {cell}", Count{all},
                          cell_name(flow, cells.begin()->first))
                    : say("flow.atomics", "{atomics} atomics land on {cells} cells of {array}, up to {most} on one",
                          Count{all}, Count{cells.size()}, array_name(flow, array), Count{most});
    }
    return story;
}

/// A whole stage's values, other than zeros, that are replaced before anything has read them.
Message overwriting_story(const Flow& flow) {
    if (!flow.is_whole()) return {};
    std::vector<bool> is_lost(flow.versions.size());
    for (const Version& version : flow.versions) {
        if (version.previous != kNone && version.origin == Version::Origin::store &&
            !flow.builds_on_previous(version))
            is_lost[version.previous] = is_in_shared(flow, version.cell);
    }
    for (const Read& read : flow.reads) is_lost[read.version] = false;
    for (const Stage& stage : flow.stages) {
        if (stage.writes.size() > 1 &&
            std::ranges::all_of(stage.writes, [&](uint32_t write) { return is_lost[write]; }) &&
            std::ranges::any_of(stage.writes, [&](uint32_t write) { return flow.versions[write].bits != 0; }))
            return say("flow.overwritten", "{values} values are written over before anything reads them",
                       Count{stage.writes.size()});
    }
    return {};
}

/// Threads 0 and 1 write neighbours in a shared array and read cells a row apart, or the other way round.
Message turning_story(const Flow& flow) {
    if (flow.threads.x < 2 || flow.threads.y < 2) return {};
    std::map<uint32_t, std::array<std::optional<int64_t>, 4>> firsts;
    const auto note = [&](const Cell& cell, uint32_t thread, size_t side) {
        if (thread < 2 && is_in_shared(flow, cell) && !firsts[cell.array][side + thread])
            firsts[cell.array][side + thread] = cell.element;
    };
    for (const Version& version : flow.versions) note(version.cell, version.writer.thread, 0);
    for (const Read& read : flow.reads) note(flow.versions[read.version].cell, read.reader.thread, 2);
    for (const auto& [number, at] : firsts) {
        if (std::ranges::count(at, std::optional<int64_t>()) > 0) continue;
        const Array& array = flow.arrays()[number];
        const auto is_row = [&](int64_t apart) {
            return array.extents.size() > 1 ? apart == static_cast<int64_t>(array.extents.back())
                                            : apart >= flow.threads.x;
        };
        const int64_t written = at[1].value_or(0) - at[0].value_or(0);
        const int64_t read = at[3].value_or(0) - at[2].value_or(0);
        if (written == 1 && is_row(read))
            return say("flow.rows-then-columns",
                       "Threads write {array} along its rows, and read it down its columns",
                       array_name(flow, number));
        if (read == 1 && is_row(written))
            return say("flow.columns-then-rows",
                       "Threads write {array} down its columns, and read it along its rows",
                       array_name(flow, number));
    }
    return {};
}

/// What passes from one thread to others through shared memory.
Message sharing_story(const Flow& flow) {
    std::map<uint32_t, uint64_t> reads;  ///< by version
    std::set<uint32_t> arrays;
    std::set<uint32_t> exchanges;  ///< arrays
    std::set<uint32_t> others;
    const Read* passed = nullptr;
    for (const Read& read : flow.reads) {
        const Version& seen = flow.versions[read.version];
        if (seen.origin != Version::Origin::store || !is_in_shared(flow, seen.cell)) continue;
        ++reads[read.version];
        arrays.insert(seen.cell.array);
        if (seen.writer.thread == read.reader.thread || seen.writer.phase == read.reader.phase) continue;
        others.insert(read.reader.thread);
        exchanges.insert(seen.cell.array);
        passed = &read;
    }
    if (passed == nullptr) return {};
    const Version& example = flow.versions[passed->version];
    if (reads.size() == 1 && others.size() == 1)
        return say("flow.message", "{Writer} writes {cell}, and {reader} reads it after a barrier",
                   thread_name(flow, example.writer.thread), cell_name(flow, example.cell),
                   thread_name(flow, passed->reader.thread));
    const uint64_t times = reads.begin()->second;
    if (times > 1 && std::ranges::all_of(reads, [&](const auto& entry) { return entry.second == times; }))
        return say("flow.reuse", "Each value read from {arrays} is used {times} times", array_names(flow, arrays),
                   Count{times});
    return say_n("flow.exchange", "After a barrier, {count} thread reads what others wrote in {arrays}",
                 "After a barrier, {count} threads read what others wrote in {arrays}", others.size(),
                 array_names(flow, exchanges));
}

Message shuffle_story(const Flow& flow) {
    size_t most = 0;
    for (const Warp& warp : flow.block->warps)
        most = std::max<size_t>(most, std::ranges::count(warp.records, Record::Kind::shuffle, &Record::kind));
    if (most == 0) return {};
    return say_n("flow.shuffles", "Values move from lane to lane in {count} shuffle",
                 "Values move from lane to lane in {count} shuffles", most);
}

Message plain_story(const Flow& flow) {
    std::set<Cell> cells;
    std::set<uint32_t> threads;
    std::set<uint32_t> written;
    std::set<uint32_t> read;
    for (const Version& version : flow.versions) {
        if (flow.is_variable(version.cell.array) || !version.has_writer()) continue;
        cells.insert(version.cell);
        threads.insert(version.writer.thread);
        written.insert(version.cell.array);
        for (const Input& input : flow.inputs_of(version)) {
            if (const uint32_t array = flow.seen_by(input).cell.array; !flow.is_variable(array)) read.insert(array);
        }
    }
    if (cells.empty())
        return flow.reads.empty() ? say("flow.nothing", "No thread reads or writes an array")
                                  : say("flow.only-reads", "No thread writes to an array");
    const Message amount = say_n("flow.cells", "{count} cell", "{count} cells", cells.size());
    if (read.empty())
        return say_n("flow.fills", "{count} thread writes {cells} of {arrays}",
                     "{count} threads write {cells} of {arrays}", threads.size(), amount,
                     array_names(flow, written));
    return say_n("flow.maps", "{count} thread writes {cells} of {arrays}, from {inputs}",
                 "{count} threads write {cells} of {arrays}, from {inputs}", threads.size(), amount,
                 array_names(flow, written), array_names(flow, read));
}

}  // namespace

Story story_of(const Flow& flow) {
    if (const auto mistake = first_mistake(flow)) return *mistake;
    Story story = combining_pattern(flow);
    for (const auto tell :
         {atomic_story, overwriting_story, turning_story, sharing_story, shuffle_story, plain_story}) {
        if (story.finding.empty()) story.finding = tell(flow);
    }
    return story;
}

}  // namespace ww::values
