// What the step view's cells say of their values, and where a click on one leads.
#include <fmt/core.h>

#include "analysis/values/matrix.hpp"
#include "analysis/words.hpp"
#include "base/text.hpp"
#include "views/panels/step_rows.hpp"

namespace ww::viz {
namespace {

using values::Column;
using values::Record;

/// Builds the answer for one lane's cell, a line at a time.
class CellStory {
public:
    CellStory(const ShownStep& shown, uint32_t lane)
        : shown_(shown),
          history_(shown.history),
          warp_(history_.warp),
          lane_(lane),
          pick_(shown.pick("", lane, shown.number)) {}

    Pick finish() {
        pick_.tooltip = join(lines_, "\n");
        return pick_;
    }

    void of_variable(const StepRow& row) {
        const values::Trace& trace = history_.trace;
        const values::Variable& variable = trace.variables[trace.parts[row.part].variable];
        const std::string name = trace.name_of(row.part);
        if (!has_lane(row.lanes, lane_)) {
            lines_ = {tr("{name} has no value in {thread}.", name, shown_.thread_in(lane_))};
        } else {
            lines_ = {tr("{name} = {value} in {thread}", name, value(row.records[lane_]), shown_.thread_in(lane_))};
        }
        lines_.push_back(tr("{type} {name} is declared on {line}.", variable.type, variable.name,
                            shown_.capture.place_of(variable.declared)));
        if (!has_lane(shown_.where.running, lane_)) lines_.push_back(shown_.state_in_words(lane_));
        if (!has_lane(row.lanes, lane_)) return;

        const uint32_t number = row.records[lane_];
        add_arithmetic(number);
        if (!has_lane(row.marked, lane_)) return lead_to(number);
        if (const auto before =
                warp_.latest_assignment(row.part, warp_.records[number].frame, lane_, shown_.step().first_record))
            lines_.push_back(tr("Its value before was {value}.", value(*before)));
        follow_sources(number);
    }

    void of_memory(const StepRow& row) {
        const uint32_t number = row.records[lane_];
        const Record& record = warp_.records[number];
        const std::string place = place_in(history_, record, lane_, PlaceForm::whole);
        const std::string text = value_in(history_, record, lane_, std::nullopt, row.column);
        const Message thread = shown_.thread_in(lane_);
        if (row.kind == StepRow::Kind::shuffle) {
            lines_ = {tr("{Thread} gets {value} from {lane}.", thread, text, place)};
            return follow_shuffle(number);
        }
        const bool reads = row.kind == StepRow::Kind::read;
        lines_ = {reads ? tr("{Thread} reads {value} from {cell}.", thread, text, place)
                        : tr("{Thread} writes {value} to {cell}.", thread, text, place)};
        add_arithmetic(number);
        if (has_lane(row.outside, lane_))
            return lines_.push_back(tr("That is outside the array. On a GPU, anything may be there."));
        add_row_and_column(record);
        if (reads) return follow_read(record);
        list_sources(number);
        lead_to_cell(record);
    }

private:
    std::string value(size_t record) const {
        return value_in(history_, warp_.records[record], lane_, std::nullopt);
    }

    void add_arithmetic(size_t record) {
        values::Names names(shown_.capture, shown_.launch);
        for (std::string& sum : arithmetic_of(shown_, names, record, lane_)) lines_.push_back(std::move(sum));
    }

    /// For a flat buffer that holds a matrix.
    void add_row_and_column(const Record& access) {
        const auto cell = values::cell_at(history_.trace, warp_.read(access, lane_, Column::address));
        if (!cell || history_.trace.arrays[cell->array].extents.size() > 1) return;
        const std::string& name = history_.trace.arrays[cell->array].name;
        const auto element = static_cast<uint64_t>(cell->element);
        if (const auto given = shown_.shapes.find(name); given != shown_.shapes.end()) {
            const uint64_t columns = given->second.columns;
            lines_.push_back(tr("That is row {row}, column {column}.", element / columns, element % columns));
        } else if (const auto matrix = values::infer_matrix(shown_.capture, shown_.launch, name)) {
            lines_.push_back(tr("If {array} has rows of {length}, that is row {row}, column {column}.", name,
                                Count{matrix->columns}, element / matrix->columns, element % matrix->columns));
        }
    }

    void lead_to(size_t record) {
        const auto step = static_cast<uint32_t>(warp_.step_of(record));
        const Message line = shown_.capture.place_of(history_.line_of(step));
        lines_.push_back(
            warp_.steps[step].gap == values::kNone
                ? tr("Click to go to step {step}, on {line}, which made the value.", Count{step + 1}, line)
                : tr("Click to go to the iterations of the loop on {line} that made the value.", line));
        pick_.step = step;
    }

    void lead_to_cell(const Record& access) {
        if (find_view(view_id::kData) == nullptr) return;
        lines_.push_back(tr("Click to see this cell in the data view."));
        pick_.view = view_id::kData.name;
        pick_.cell = warp_.read(access, lane_, Column::address);
        pick_.phase = shown_.step().phase;
    }

    /// Names them, and returns those that are values and not addresses.
    std::vector<uint32_t> list_sources(uint32_t number) {
        constexpr size_t kMostNamed = 6;
        std::vector<uint32_t> sources;
        List named;
        for (const values::Source& source : warp_.sources_of(number)) {
            const Record& from = warp_.records[source.record];
            if (source.is_address || !has_lane(source.lanes & from.lanes, lane_)) continue;
            sources.push_back(source.record);
            const std::string name = from.kind == Record::Kind::assign
                                         ? history_.trace.name_of(from.part)
                                         : place_in(history_, from, lane_, PlaceForm::whole);
            const Column column = from.kind == Record::Kind::atomic ? Column::before : Column::value;
            if (sources.size() <= kMostNamed)
                named.items.emplace_back(
                    fmt::format("{} = {}", name, value_in(history_, from, lane_, std::nullopt, column)));
        }
        if (sources.size() > kMostNamed || warp_.records[number].has_more_sources) named.items.emplace_back("…");
        if (!sources.empty()) lines_.push_back(tr("It is made from: {sources}", named));
        return sources;
    }

    /// A value that this very step made leads on, if it has only one source.
    void follow_sources(uint32_t number) {
        const std::vector<uint32_t> sources = list_sources(number);
        if (sources.size() != 1) return;
        const Record& source = warp_.records[sources[0]];
        if (source.is_access()) return follow_read(source);
        if (source.kind == Record::Kind::shuffle) return follow_shuffle(sources[0]);
        if (sources[0] < shown_.step().first_record) lead_to(sources[0]);
    }

    void follow_shuffle(uint32_t number) {
        const auto sender =
            static_cast<uint32_t>(warp_.read(warp_.records[number], lane_, Column::address) % kWarpSize);
        if (!has_lane(warp_.records[number].lanes, sender)) return lines_.push_back(shown_.state_in_words(sender));
        for (const values::Source& source : warp_.sources_of(number)) {
            if (source.is_address || !has_lane(source.lanes, sender)) continue;
            pick_ = shown_.pick("", sender, std::nullopt);
            return lead_to(source.record);
        }
    }

    void follow_read(const Record& read) {
        const values::Provider provider = values::provider_of(history_, read, lane_);
        if (!provider.is_certain) {
            lines_.push_back(tr("The last write to it may be in steps that were not recorded."));
            return lead_to_cell(read);
        }
        if (!provider.store) {
            lines_.push_back(tr("No thread of this block wrote it before."));
            return lead_to_cell(read);
        }
        const auto [number, lane, record] = *provider.store;
        const values::Warp& warp = history_.block.warps[number];
        const auto step = static_cast<uint32_t>(warp.step_of(record));
        const Message writer = thread_name(shown_.launch, number, lane);
        const Message line = shown_.capture.place_of(history_.trace.places[warp.steps[step].place].line);
        lines_.push_back(
            tr("In this block, {thread} wrote it last, on {line}. Click to go to that step.", writer, line));
        if (number != history_.number && warp.steps[step].phase == shown_.step().phase &&
            read.kind == Record::Kind::load)
            lines_.push_back(tr("That is another warp, and no barrier of the block lies between."));
        pick_.warp = number;
        pick_.thread = number * kWarpSize + lane;
        pick_.step = step;
    }

    const ShownStep& shown_;
    const values::History& history_;
    const values::Warp& warp_;
    uint32_t lane_;
    Pick pick_;
    std::vector<std::string> lines_;
};

std::string folded_values(const ShownStep& shown, const StepRow& remark, uint32_t lane) {
    constexpr size_t kMostListed = 64;
    List parts;
    for (const StepRow& row : remark.folded) {
        if (!has_lane(row.lanes, lane) || parts.items.size() > kMostListed) continue;
        const Record& record = shown.history.warp.records[row.records[lane]];
        const std::string name =
            row.has_places() ? place_in(shown.history, record, lane, PlaceForm::whole) : row.name;
        const std::string value = value_in(shown.history, record, lane, std::nullopt, row.column);
        parts.items.emplace_back(parts.items.size() == kMostListed ? "…" : fmt::format("{} = {}", name, value));
    }
    return parts.items.empty() ? tr("These have no value in {thread}.", shown.thread_in(lane))
                               : tr("In {thread}: {values}", shown.thread_in(lane), parts);
}

}  // namespace

Pick pick_in(const ShownStep& shown, const StepRow& row, uint32_t lane) {
    if (row.kind == StepRow::Kind::remark) return shown.pick(folded_values(shown, row, lane), lane, shown.number);
    if (row.kind != StepRow::Kind::variable && !has_lane(row.lanes, lane))
        return shown.pick(shown.state_in_words(lane), lane, shown.number);
    CellStory story(shown, lane);
    row.kind == StepRow::Kind::variable ? story.of_variable(row) : story.of_memory(row);
    return story.finish();
}

}  // namespace ww::viz
