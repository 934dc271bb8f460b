#include "views/parts/data_board.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

namespace ww::viz {

using values::Cell;
using values::Version;

DataBoard::DataBoard(const Subject& shown)
    : subject(shown), study(values::study_of(shown.analysis, *shown.block_values())), flow(study->flow) {
    for (uint32_t number = 1; number < flow.stages.size(); ++number) {
        const values::Stage& one = flow.stages[number];
        if (one.skipped_passes == 0 && (!one.lines.empty() || one.writes.empty())) stages.push_back(number);
    }
    if (stages.empty()) return;
    stage = stages.front();
    if (const auto write = study->story.write) {
        culprit = flow.versions[*write].cell;
        stage = flow.versions[*write].stage;
    } else if (const auto read = study->story.read) {
        culprit = flow.versions[flow.reads[*read].version].cell;
        const auto found = std::ranges::find_if(
            stages, [&](uint32_t number) { return std::ranges::count(flow.stages[number].reads, *read) > 0; });
        if (found != stages.end()) stage = *found;
    }
    if (subject.state.phase)
        stage = std::ranges::find_if(stages, [&](uint32_t number) {
            return flow.stages[number].phase >= *subject.state.phase || number == stages.back();
        })[0];
    choose_cell();
    choose_thread();
}

void DataBoard::choose_cell() {
    const ViewState& state = subject.state;
    if (!state.cell) return;
    if (values::points_to_part(*state.cell)) {
        for (auto array = flow.first_variable; array < flow.arrays().size(); ++array) {
            if (const uint64_t field = *state.cell - flow.arrays()[array].base;
                field < flow.arrays()[array].fields.size())
                cell = Cell{array, subject.thread, static_cast<uint32_t>(field)};
        }
    } else {
        cell = values::cell_at(flow.memory, *state.cell);
    }
    if (!cell) return;
    // The first step, of no thread, stands for the start.
    const bool is_start = state.step == 0U && !state.thread && state.phase == 0U;
    for (uint32_t number = 1; number < flow.stages.size() && !is_start; ++number) {
        if (flow.stages[number].phase <= state.phase.value_or(values::kNone)) cell_stage = number;
    }
    version = flow.version_at(*cell, cell_stage);
    for (uint32_t at = version.value_or(values::kNone); at != values::kNone && state.step;
         at = flow.versions[at].previous) {
        const values::Act& writer = flow.versions[at].writer;
        if (writer.thread != state.thread || flow.step_of(writer) != *state.step) continue;
        version = at;
        break;
    }
    if (!version) return;
    ancestry = flow.ancestry(*version);
    if (flow.versions[*version].has_writer()) cell_stage = flow.versions[*version].stage;
    if (std::ranges::binary_search(stages, cell_stage)) stage = cell_stage;
}

void DataBoard::choose_thread() {
    const values::Story& story = study->story;
    follows_thread = subject.state.thread.has_value() && !version;
    thread = subject.thread;
    if (version && flow.versions[*version].has_writer()) thread = flow.versions[*version].writer.thread;
    if (subject.state.thread || subject.state.warp || version) return;
    if (story.read || story.write) {
        thread = story.read ? flow.reads[*story.read].reader.thread : flow.versions[*story.write].writer.thread;
        return;
    }
    // Off the diagonal, so that rows and columns can be told apart.
    const Dim3 block = flow.threads;
    const uint32_t wanted = block.y > 1 ? block.x * 5 / 8 + block.y / 4 * block.x : 0;
    // Of those that take part in most stages, the nearest.
    std::vector<uint32_t> parts(block.volume());
    std::vector<uint32_t> last(parts.size());
    for (const uint32_t number : stages) {
        for (const uint32_t write : flow.stages[number].writes) {
            const uint32_t writer = flow.versions[write].writer.thread;
            if (writer < parts.size() && flow.versions[write].matters &&
                std::exchange(last[writer], number) != number)
                ++parts[writer];
        }
    }
    const auto rank = [&](uint32_t one) { return std::pair(parts[one], -std::abs(int64_t{one} - wanted)); };
    thread = std::ranges::max(std::views::iota(0U, static_cast<uint32_t>(parts.size())), {}, rank);
}

uint64_t DataBoard::row_length(const values::Track& track) const {
    const auto given = subject.state.shapes.find(flow.arrays()[track.array].name);
    if (given == subject.state.shapes.end() || flow.is_variable(track.array)) return track.row_length;
    return given->second.rows > 1 ? given->second.columns : 0;
}

bool DataBoard::is_focus(uint32_t write) const {
    return version ? ancestry[write] : follows_thread && flow.versions[write].writer.thread == thread;
}

bool DataBoard::is_current(uint32_t number) const {
    const values::Stage& one = flow.stages[number];
    return subject.state.phase && !cell &&
           (number == stage || (one.phase == flow.stages[stage].phase && number > 0));
}

bool DataBoard::is_to_come(uint32_t number) const {
    return subject.state.phase && !cell && flow.stages[number].phase > flow.stages[stage].phase;
}

std::string DataBoard::fold_between(uint32_t after, uint32_t before) const {
    uint64_t passes = 0;
    uint64_t rows = 0;
    for (uint32_t number = after + 1; number < before; ++number) {
        passes += flow.stages[number].skipped_passes;
        rows += std::ranges::binary_search(stages, number) ? 1 : 0;
    }
    if (after + 1 >= before) return "";
    if (rows + passes == 0) return tr("writes that were not recorded");
    std::string skipped =
        tr_n("{count} iteration was not recorded", "{count} iterations were not recorded", passes);
    if (rows == 0) return skipped;
    const uint32_t first = flow.stages[after + 1].first_phase + 1;
    const uint32_t last = flow.stages[before - 1].phase + 1;
    const bool are_whole = (after == 0 || flow.stages[after].phase + 1 < first) &&
                           (before >= flow.stages.size() || last <= flow.stages[before].phase);
    std::string folded = tr_n("{count} round is folded", "{count} rounds are folded", rows);
    if (are_whole)
        folded = first < last ? tr("phases {first}–{last} are folded", first, last)
                              : tr("phase {phase} is folded", last);
    return passes == 0 ? folded : Value(List{List::Style::clauses, {folded, skipped}}).text();
}

std::string DataBoard::last_fold(const std::vector<Band>& bands) const {
    std::string fold = fold_between(bands.back().stage + (bands.back().has_reads ? 1 : 0),
                                    static_cast<uint32_t>(flow.stages.size()));
    if (!fold.empty()) return fold;
    if (flow.is_cut_short) return tr("the rest was not recorded");
    const auto has_more = [&](const Band& band) {
        return band.is_joined && std::ranges::any_of(flow.stages[band.stage].writes, [&](uint32_t write) {
                   return flow.versions[write].has_more_inputs;
               });
    };
    return std::ranges::any_of(bands, has_more) ? tr("some reads were not recorded, and have no arrows") : "";
}

std::vector<Band> DataBoard::bands_for(const std::vector<uint32_t>& shown, bool adds_result) const {
    std::vector<Band> bands;
    uint32_t last = 0;
    const auto add_written = [&](uint32_t number, bool is_joined, std::string fold) {
        if (study->stages[number].written.empty()) return;
        Band& band = bands.emplace_back(
            Band{.stage = number, .is_joined = is_joined, .has_writes = true, .fold = std::move(fold)});
        for (const uint32_t track : study->stages[number].written) band.strips.push_back({track, true});
    };
    for (const uint32_t number : shown) {
        const std::vector<uint32_t>& read = study->stages[number].read;
        std::string fold = fold_between(last, number);
        if ((bands.empty() || last + 1 != number) && !read.empty())
            bands.push_back({.stage = number - 1, .fold = std::exchange(fold, "")});
        for (const uint32_t track : read) {
            if (std::ranges::count(bands.back().strips, track, &Strip::track) == 0)
                bands.back().strips.push_back({track});
            bands.back().has_reads = true;
        }
        add_written(number, true, fold);
        last = number;
    }
    if (adds_result && last < stages.back())
        add_written(stages.back(), false, fold_between(last, stages.back() + 1));
    return bands;
}

void DataBoard::add_uses(Band& band) const {
    CellUse nowhere;
    const auto use_of = [&](const Cell& at) -> CellUse& {
        const auto strip =
            std::ranges::find(band.strips, study->track_of(at).value_or(values::kNone), &Strip::track);
        return strip == band.strips.end() ? nowhere : strip->uses[flow.position(at)];
    };
    const auto is_kin = [&](uint32_t other) {
        return follows_row && other / flow.threads.x == thread / flow.threads.x;
    };
    for (const uint32_t write :
         band.has_writes ? std::span(flow.stages[band.stage].writes) : std::span<const uint32_t>()) {
        const Version& written = flow.versions[write];
        CellUse& use = use_of(written.cell);
        use.writes += written.matters ? 1 : 0;
        use.marks.add(written.marks);
        use.is_focus_write |= is_focus(write);
        use.is_kin_write |= is_kin(written.writer.thread);
    }
    if (!band.has_reads) return;
    const values::Stage& next = flow.stages[band.stage + 1];
    for (const uint32_t number : next.reads) {
        const values::Read& read = flow.reads[number];
        CellUse& use = use_of(flow.versions[read.version].cell);
        use.is_read |= flow.versions[read.version].matters;
        use.marks.add(read.marks);
        use.is_kin_read |= is_kin(read.reader.thread);
    }
    for (const uint32_t write : next.writes) {
        if (!is_focus(write)) continue;
        for (const values::Input& input : flow.inputs_of(flow.versions[write]))
            use_of(flow.seen_by(input).cell).is_focus_read = true;
    }
}

std::vector<CellWrites> DataBoard::writes_in(uint32_t number) const {
    std::map<Cell, CellWrites> by_cell;
    for (const uint32_t write : flow.stages[number].writes) {
        if (!flow.versions[write].matters) continue;
        CellWrites& writes = by_cell[flow.versions[write].cell];
        writes.target = flow.versions[write].cell;
        writes.writes.push_back(write);
        writes.is_focus |= is_focus(write);
    }
    std::vector<CellWrites> all;
    all.reserve(by_cell.size());
    for (auto& [target, writes] : by_cell) all.push_back(std::move(writes));
    return all;
}

std::vector<Link> DataBoard::links_to(const CellWrites& writes, bool focus_only) const {
    std::map<Cell, Link> by_cell;
    for (const uint32_t write : writes.writes) {
        if (focus_only && !is_focus(write)) continue;
        const Version& written = flow.versions[write];
        for (const values::Input& input : flow.inputs_of(written)) {
            const Version& seen = flow.seen_by(input);
            const bool is_luck = flow.reads[input.read].marks.is_luck();
            const std::optional<uint32_t> shown = flow.version_at(seen.cell, written.stage - 1);
            if (!is_luck && (!shown || flow.versions[*shown].stage != seen.stage)) continue;
            Link& link = by_cell.try_emplace(seen.cell, Link{seen.cell, true}).first->second;
            link = {seen.cell, link.is_address && input.is_address, link.is_luck || is_luck,
                    link.is_focus || is_focus(write)};
        }
    }
    std::vector<Link> links;
    links.reserve(by_cell.size());
    for (const auto& [source, link] : by_cell) links.push_back(link);
    return links;
}

std::string DataBoard::phase_label(uint32_t number, bool is_brief) const {
    const values::Stage& one = flow.stages[number];
    if (one.first_phase < one.phase) return tr("phases {first}–{last}", one.first_phase + 1, one.phase + 1);
    uint32_t round = 0;
    uint32_t rounds = 0;
    bool is_counted = true;
    for (uint32_t other = 1; other < flow.stages.size(); ++other) {
        if (flow.stages[other].phase != one.phase || flow.stages[other].lines.empty()) continue;
        ++rounds;
        round += other <= number ? 1 : 0;
        is_counted &= other > number || flow.stages[other].skipped_passes == 0;
    }
    if (rounds <= 1 || !is_counted || (is_brief && round == 1 && flow.phases > 1))
        return tr("phase {phase}", one.phase + 1);
    return flow.phases == 1 || is_brief ? tr("round {round}", round)
                                        : tr("phase {phase}, round {round}", one.phase + 1, round);
}

std::string DataBoard::line_label(uint32_t number) const {
    const std::vector<SourceLine>& lines = flow.stages[number].lines;
    if (lines.empty()) return "";
    const auto [first, last] = std::ranges::minmax(lines);
    if (first == last || last.file != 0) return subject.capture.place_of(first).text();
    return lines.size() == 2 ? tr("lines {first}, {last}", first.line, last.line)
                             : tr("lines {first}–{last}", first.line, last.line);
}

std::string DataBoard::stage_label(uint32_t number) const {
    return Value(List{List::Style::dots, {phase_label(number), line_label(number)}}).text();
}

bool DataBoard::follows_barrier(uint32_t number) const {
    return number > 1 && flow.stages[number].phase > flow.stages[number - 1].phase;
}

bool DataBoard::lacks_barrier(uint32_t number) const {
    return number > 1 && !follows_barrier(number) &&
           std::ranges::any_of(flow.stages[number].reads, [&](uint32_t read) {
               return flow.reads[read].marks.is_luck() && flow.versions[flow.reads[read].rival].stage == number - 1;
           });
}

}  // namespace ww::viz
