#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/provenance.hpp"
#include "analysis/values/actions.hpp"
#include "analysis/values/provenance.hpp"
#include "analysis/words.hpp"
#include "base/text.hpp"
#include "cli/report.hpp"

namespace ww::cli {
namespace {

using values::Action;
using Kind = values::Record::Kind;

/// In characters. Together with the numbers they make a line of 120.
constexpr size_t kWidestCode = 60;
constexpr size_t kWidestDeed = 44;
/// Deeper calls are indented no further, and have their depth as a number.
constexpr uint32_t kDeepestIndent = 8;

struct HistoryRow {
    std::string step;
    std::string line;
    std::string code;
    std::vector<std::string> deeds;
    bool is_remark = false;  ///< `code` is words of ours, which may run across both columns
};

std::string cell_text(const values::Trace& trace, const Action& action) {
    if (!action.cell || !action.is_whole_cell)
        return tr_n("{count} byte at {place}", "{count} bytes at {place}", action.type.bytes, action.name);
    return values::is_inside(trace, *action.cell) ? action.name : tr("{cell} (out of bounds)", action.name);
}

/// `items` are "a[3] = 7, b[3] = 1", or for the kinds that stand alone, whole already.
std::string deed_text(Kind kind, const std::string& items) {
    if (kind == Kind::load) return tr("read {cells}", items);
    return kind == Kind::store ? tr("wrote {cells}", items) : items;
}

std::string assignment_text(const Action& action) {
    if (action.type.kind == values::Scalar::Kind::reference) return action.name + " → " + action.value;
    // A buffer is named after the parameter that points to it, and "a = a" would look like a mistake.
    const bool is_namesake = action.value == action.name;
    return action.name + " = " + (is_namesake ? fmt::format("&{}[0]", action.value) : action.value);
}

std::string item_text(const values::Trace& trace, const Action& action) {
    switch (action.kind) {
        case Kind::assign: return assignment_text(action);
        case Kind::shuffle:
            return tr("shuffle: offered {own}, got {value} from lane {lane}", action.operand, action.value,
                      action.from_lane.value_or(0));
        case Kind::atomic:
            return tr("atomic with {operand}: {cell} went from {before} to {value}", action.operand,
                      cell_text(trace, action), action.before, action.value);
        default: return cell_text(trace, action) + " = " + action.value;
    }
}

class HistoryTable {
public:
    HistoryTable(const Analysis& run, const ThreadWithValues& thread)
        : run_(run), trace_(run.launch.values), warp_(thread.warp()), lane_(thread.lane()) {
        rows_.push_back({tr("step"), tr("line"), "", {tr("what it did")}});
        for (size_t number = 0; number < warp_.steps.size(); ++number) {
            if (has_lane(warp_.steps[number].lanes, lane_)) add_step(number);
        }
    }

    std::string text() const {
        size_t width = 0;
        for (const HistoryRow& row : rows_) {
            const size_t length = columns_of(row.code);
            if (!row.is_remark && length <= kWidestCode) width = std::max(width, length);
        }
        std::string text;
        const auto add = [&](const HistoryRow& row, std::string_view deed) {
            const std::string line =
                fmt::format("  {:>5} {:>5} │ {:<{}}   {}", row.step, row.line, row.code, width, deed);
            text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
        };
        for (const HistoryRow& row : rows_) {
            const bool has_room = !row.deeds.empty() && columns_of(row.code) <= width;
            add(row, has_room ? row.deeds.front() : "");
            for (size_t i = has_room ? 1 : 0; i < row.deeds.size(); ++i) add({}, row.deeds[i]);
        }
        return text;
    }

private:
    static size_t columns_of(std::string_view text) {
        // Padding tells how wide fmt takes it to be, which is two columns for a Chinese character.
        const size_t padded = 2 * text.size();
        return padded - (fmt::formatted_size("{:<{}}", text, padded) - text.size());
    }

    void remark(const std::string& words) { rows_.push_back({.code = words, .is_remark = true}); }

    std::string code_on(SourceLine where) {
        if (!where.known()) return "";
        const auto [file, is_new] = lines_.try_emplace(where.file);
        if (is_new) file->second = split(run_.capture.sources[where.file].text, '\n');
        if (where.line > file->second.size()) return "";
        return replace_all(std::string(trim(file->second[where.line - 1])), "\t", " ");
    }

    std::vector<std::string> deeds_in(size_t step) const {
        std::vector<std::string> deeds;
        std::string items;
        Kind kind = Kind::assign;
        for (const values::Record& record : warp_.records_of(step)) {
            if (!has_lane(record.lanes, lane_)) continue;
            const std::string item = item_text(trace_, values::action_of(trace_, warp_, record, lane_));
            const bool joins = !items.empty() && record.kind == kind && kind != Kind::shuffle &&
                               kind != Kind::atomic && items.size() + item.size() < kWidestDeed;
            if (!joins) deeds.emplace_back();
            items = joins ? fmt::format("{}, {}", items, item) : item;
            kind = record.kind;
            deeds.back() = deed_text(kind, items);
        }
        return deeds;
    }

    void add_gap(const values::Gap& gap, HistoryRow row, const std::string& indent) {
        row.code =
            indent + "⋮ " +
            (gap.passes == 1 ? tr("iteration {iteration} of this loop is left out", Count{gap.first_pass + 1})
                             : tr("iterations {first} to {last} of this loop are left out",
                                  Count{gap.first_pass + 1}, Count{gap.first_pass + gap.passes}));
        for (std::string& deed : row.deeds) deed = tr("by then, {assignments}", deed);
        List arrays{List::Style::all};
        for (const uint32_t array : gap.arrays_written) arrays.items.emplace_back(name_of(trace_.arrays[array]));
        if (!arrays.items.empty()) row.deeds.push_back(tr("meanwhile, the warp wrote to {arrays}", arrays));
        rows_.push_back(std::move(row));
    }

    void add_step(size_t number) {
        const values::Step& step = warp_.steps[number];
        const values::Place& place = trace_.places[step.place];
        const uint32_t depth = values::calls_leading_to(trace_, warp_, place.scope, step.frame);
        std::string indent(size_t{4} * std::min(depth, kDeepestIndent), ' ');
        if (depth > kDeepestIndent) indent += fmt::format("[{}] ", depth);
        if (place.line.known() && place.line.file != file_) {
            const std::string& name = run_.capture.sources[place.line.file].name;
            if (rows_.size() == 1) {
                rows_.front().code = name;
            } else {
                remark(indent + tr("in {file}:", name));
            }
            file_ = place.line.file;
        }
        HistoryRow row{std::to_string(number + 1), place.line.known() ? std::to_string(place.line.line) : "",
                       indent + code_on(place.line), deeds_in(number)};
        if (step.gap != values::kNone) return add_gap(warp_.gaps[step.gap], std::move(row), indent);
        rows_.push_back(std::move(row));
        if (step.waits) remark(fmt::format("──── {} ────", tr("barrier")));
    }

    const Analysis& run_;
    const values::Trace& trace_;
    const values::Warp& warp_;
    uint32_t lane_;
    uint32_t file_ = values::kNone;
    std::map<uint32_t, std::vector<std::string_view>> lines_;  ///< by file
    std::vector<HistoryRow> rows_;
};

/// Why the last row may not be the thread's end.
Message ending_of(const ThreadWithValues& thread) {
    if (!thread.block.stopped.empty())
        return say("history.stopped", "This block's values end early: {cause}.", thread.block.stopped);
    if (!thread.warp().truncated) return {};
    return say("history.truncated", "The warp went on, but there was no room to record more of it.");
}

}  // namespace

std::string thread_text(const Analysis& run, const ThreadWithValues& thread) {
    const Launch& launch = run.launch;
    const LaunchShape& shape = launch.shape;
    std::string text = fmt::format("{}\n{}\n{}\n\n",
                                   run.capture.launches.size() == 1
                                       ? launch_text(launch)
                                       : tr("Launch {number}: {launch}", run.index, launch_text(launch)),
                                   tr("Thread {thread} of block {block}, which is lane {lane} of warp {warp}",
                                      index_text(shape.block.index_of(thread.thread), shape.block),
                                      index_text(shape.grid.index_of(thread.block.index), shape.grid),
                                      thread.lane(), thread.thread / kWarpSize),
                                   values::provenance(run.capture, launch).text());
    text += HistoryTable(run, thread).text() + "\n";
    if (const Message ending = ending_of(thread); !ending.empty()) text += "  " + ending.text() + "\n";
    text += "  " +
            tr("Steps are the warp's, as --show-step takes them. This thread had no part in those not listed.") +
            "\n";
    for (const Message& note : launch.values.notes) text += "  " + tr("note: {text}", note) + "\n";
    if (launch.values.agreement == values::Agreement::differs)
        text += "  " + tr("warning: {text}", launch.values.difference) + "\n";
    return text;
}

}  // namespace ww::cli
