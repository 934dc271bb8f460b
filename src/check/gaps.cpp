#include "check/gaps.hpp"

#include <algorithm>

#include "capture/note.hpp"
#include "check/lengths.hpp"

namespace ww::check {
namespace {

using checks::Extent;

constexpr size_t kMostStretches = 1 << 14;

/// Runs of one length at even distances, of which the last may be cut short.
bool is_regular(const std::vector<Extent>& runs) {
    const uint64_t period = runs.size() > 1 ? runs[1].offset - runs[0].offset : 0;
    for (size_t i = 0; i < runs.size(); ++i) {
        const bool is_as_long =
            i + 1 < runs.size() ? runs[i].bytes == runs[0].bytes : runs[i].bytes <= runs[0].bytes;
        if (runs[i].offset != runs[0].offset + i * period || !is_as_long) return false;
    }
    return true;
}

/// The bytes of an array, at their addresses, that lie between `runs` of its elements.
std::vector<Extent> between(const std::vector<Extent>& runs, const values::Array& array) {
    std::vector<Extent> gaps;
    uint64_t from = 0;
    const auto leave = [&](uint64_t to) {
        if (to > from) gaps.push_back({array.base + from * array.element_bytes, (to - from) * array.element_bytes});
    };
    for (const Extent& run : runs) {
        leave(run.offset);
        from = run.offset + run.bytes;
    }
    leave(array.elements());
    return gaps;
}

class GapFinder {
public:
    GapFinder(const Examination& examination, const Job& job, const Atlas& atlas)
        : footprints_(examination.evidence()->footprints),
          shape_(job.shape),
          has_guesses_(!job.guesses.empty()),
          atlas_(atlas),
          lengths_(examination, job) {}

    std::optional<Gap> gap_in(uint64_t pointer, const Footprint& footprint) const {
        values::Array array = atlas_.array_at(std::max(pointer, footprint.written.from), footprint.highest.bytes);
        const std::vector<Extent> runs = written_elements(array, footprint);
        if (runs.empty()) return std::nullopt;
        const uint64_t end = runs.back().offset + runs.back().bytes;
        uint64_t count = 0;
        for (const Extent& run : runs) count += run.bytes;
        const uint64_t meant = lengths_.meant(end, array.elements());
        // There are just enough stores for the whole array, and some threads repeat others'.
        const bool is_evident =
            !has_guesses_ && count < array.elements() &&
            (footprint.writers == array.elements() ||
             (footprint.bytes_written == array.bytes && blocks_overlap(footprint.firsts, shape_)));
        const bool repeats = is_evident || (footprint.writers > count && (runs.size() == 1 || meant != 0));
        const bool ends_at_bound =
            lengths_.is_length(array.elements()) ? lengths_.is_number(end) : lengths_.is_length(end);
        if (count == end && ends_at_bound && !repeats) return std::nullopt;

        const uint64_t guessed =
            repeats && !is_evident ? std::clamp(footprint.writers, end, array.elements()) : array.elements();
        const uint64_t length = meant != 0 ? meant : guessed;
        const bool is_unread = leaves_input_unread(count, runs.size() > 1);
        // The threads of a block that all store its one result are right to, if they have read all there is.
        if (count == length || !(footprint.is_spread ? is_evident || is_unread : is_evident && is_unread))
            return std::nullopt;
        const Message why = repeats ? why_repeated(footprint, count) : why_short(footprint, runs, length);
        if (why.empty() || (meant == 0 && !is_evident && runs.size() > 1 && runs[0].bytes < kWarpSize))
            return std::nullopt;

        array.bytes = length * array.element_bytes;
        Gap gap{
            {.check = checks::Check::unwritten_outputs,
             .what = why,
             .line = footprint.highest.line,
             .witnesses = why.id() == "unwritten.short-grid" ? std::vector{footprint.highest} : footprint.firsts,
             .extents = between(runs, array),
             .elements = length - count,
             .threads = footprint.writers},
            meant == 0 && (!repeats || has_guesses_)};
        if (gap.needs_reader && is_spare_room(gap.incident, *footprint.buffer, count)) return std::nullopt;
        place_in(gap.incident, std::move(array));
        return gap;
    }

private:
    /// It holds something already, and is more than the last blocks along an axis would have written.
    bool is_spare_room(const checks::Incident& gap, const Contents::Buffer& buffer, uint64_t written) const {
        const uint64_t first = gap.extents.front().offset - buffer.base;
        const uint32_t blocks = std::max({shape_.grid.x, shape_.grid.y, shape_.grid.z});
        return (buffer.is_whole() || buffer.known.has_any(first, first + 1)) &&
               (blocks < 3 || gap.elements >= 2 * written / blocks);
    }

    /// In elements, with what earlier launches wrote of it. None if there are too many runs to be a pattern.
    static std::vector<Extent> written_elements(const values::Array& array, const Footprint& footprint) {
        const Contents::Buffer& buffer = *footprint.buffer;
        const uint64_t start = array.base - buffer.base;
        if (array.elements() == 0 || footprint.written.from < array.base ||
            footprint.written.end > array.base + array.bytes)
            return {};
        std::vector<Extent> runs;
        const std::vector<Extent> stretches =
            buffer.partial.stretches(true, start, start + array.bytes, kMostStretches);
        for (const Extent& stretch : stretches.size() < kMostStretches ? stretches : std::vector<Extent>{}) {
            const uint64_t first = (stretch.offset - start) / array.element_bytes;
            const uint64_t end = std::min(
                ceil_div<uint64_t>(stretch.offset - start + stretch.bytes, array.element_bytes), array.elements());
            if (runs.empty() || runs.back().offset + runs.back().bytes < first) runs.push_back({first, 0});
            runs.back().bytes = end - runs.back().offset;
        }
        return runs;
    }

    /// A launch that reads all of its inputs has covered its problem, and its output is only the smaller.
    bool leaves_input_unread(uint64_t written, bool has_holes) const {
        bool has_input = false;
        for (const auto& [pointer, footprint] : footprints_) {
            if (footprint.read.empty()) continue;
            const values::Array array = atlas_.array_at(std::max(pointer, footprint.read.from), sizeof(uint32_t));
            const uint64_t end = ceil_div<uint64_t>(footprint.read.end - array.base, array.element_bytes);
            if (4 * (footprint.read.end - footprint.read.from) / array.element_bytes < written) continue;
            has_input = true;
            const bool reaches_end = end >= array.elements() || lengths_.is_length(end);
            if (!reaches_end || footprint.read.from > array.base) return true;
            if (has_holes && footprint.bytes_read < footprint.read.end - footprint.read.from) return true;
        }
        return !has_input;
    }

    uint64_t threads_along(int axis) const { return uint64_t{shape_.grid[axis]} * shape_.block[axis]; }

    /// The last thread along an axis still had work, and no bound ends just there.
    bool runs_out(const Footprint& footprint, int axis) const {
        return footprint.last_thread_writes[static_cast<size_t>(axis)] && (axis == 0 || threads_along(axis) > 1) &&
               !lengths_.is_number(threads_along(axis));
    }

    static Message why_repeated(const Footprint& footprint, uint64_t count) {
        return footprint.writers > count ? note("unwritten.repeats", Count{footprint.writers}, Count{count})
                                         : note("unwritten.overlaps");
    }

    /// Empty if the pattern may well be meant.
    Message why_short(const Footprint& footprint, const std::vector<Extent>& runs, uint64_t length) const {
        const Extent first = runs.front();
        if (!is_regular(runs)) return {};
        if (first.offset > 0) {
            const bool is_offset =
                first.offset > 1 && (lengths_.is_number(first.offset) || lengths_.is_number(first.offset - 1));
            const bool reaches_end = runs.back().offset + runs.back().bytes == length;
            return reaches_end && footprint.first_thread_writes && !is_offset ? note("unwritten.late-start")
                                                                              : Message();
        }
        if (runs.size() == 1) {
            const bool is_short = runs_out(footprint, 0) || runs_out(footprint, 1) || runs_out(footprint, 2);
            return is_short ? note("unwritten.short-grid") : Message();
        }
        if (runs_out(footprint, 0) && first.bytes % threads_along(0) == 0 && shape_.threads() > threads_along(0))
            return note("unwritten.short-grid");
        for (const uint64_t parts : {1, 2, 3, 4}) {
            if (first.bytes % parts == 0 && lengths_.is_number(first.bytes / parts) && first.bytes > parts)
                return {};  // padded rows
        }
        constexpr uint64_t kWidestSkip = 8;
        const uint64_t period = runs[1].offset;
        const bool steps_by_grid = period == shape_.grid.x && first.bytes == shape_.block.x;
        return !lengths_.is_number(period) && (period <= kWidestSkip * first.bytes || steps_by_grid)
                   ? note("unwritten.skips")
                   : Message();
    }

    const Footprints& footprints_;
    LaunchShape shape_;
    bool has_guesses_;  ///< so an array's length says nothing of what was meant
    const Atlas& atlas_;
    Lengths lengths_;
};

}  // namespace

bool Gap::overlaps(uint64_t from, uint64_t end) const {
    return std::ranges::any_of(incident.extents, [&](const Extent& extent) {
        const uint64_t start = incident.memory.base + extent.offset;
        return start < end && from < start + extent.bytes;
    });
}

std::vector<Gap> gaps_left_by(const Examination& examination, const Job& job, const Atlas& atlas) {
    std::vector<Gap> gaps;
    std::optional<GapFinder> finder;
    for (const auto& [pointer, footprint] : examination.evidence()->footprints) {
        if (footprint.written.empty() || !footprint.is_plain) continue;
        const Contents::Buffer& buffer = *footprint.buffer;
        if (buffer.partial.find(false, 0, buffer.bytes) == buffer.bytes) continue;
        if (!finder) finder.emplace(examination, job, atlas);
        if (auto gap = finder->gap_in(pointer, footprint)) gaps.push_back(std::move(*gap));
    }
    return gaps;
}

std::vector<Gap> outputs_never_reached(const Examination& examination, const Atlas& atlas) {
    const auto& evidence = *examination.evidence();
    const Stage& stage = evidence.stage;
    std::vector<Gap> gaps;
    const auto stores = [](const auto& entry) { return !entry.second.written.empty(); };
    if (std::ranges::any_of(evidence.footprints, stores)) return gaps;
    for (size_t i = 0; i < stage.targets.size(); ++i) {
        const race::Instruction& store = stage.script.code.instructions[i];
        const Contents::Buffer* buffer = stage.targets[i].buffer;
        if (store.operation != Operation::store || stage.script.reaches[i].is_steered || buffer == nullptr ||
            buffer->is_touched || buffer->is_whole())
            continue;
        const values::Array array = atlas.array_at(stage.targets[i].pointer, store.bytes);
        gaps.push_back({{.check = checks::Check::unwritten_outputs,
                         .what = note("unwritten.unreached"),
                         .line = store.line,
                         .memory = array,
                         .extents = {{0, array.bytes}},
                         .elements = array.elements()},
                        true});
    }
    return gaps;
}

std::vector<Gap> gaps_of_short_copies(const Examination& examination, const Atlas& atlas) {
    constexpr uint64_t kFewestElements = 8;
    std::vector<Gap> gaps;
    for (const auto& [pointer, footprint] : examination.evidence()->footprints) {
        const Contents::Buffer& buffer = *footprint.buffer;
        if (footprint.written.from != buffer.base || footprint.written.end != buffer.base + buffer.bytes) continue;
        const values::Array array = atlas.array_at(buffer.base, 1);
        const uint64_t copied = array.elements() / array.element_bytes;
        if (array.bytes != buffer.bytes || array.element_bytes == 1 || array.elements() < kFewestElements) continue;
        gaps.push_back({{.check = checks::Check::unwritten_outputs,
                         .memory = array,
                         .extents = {{copied * array.element_bytes, array.bytes - copied * array.element_bytes}},
                         .elements = array.elements() - copied}});
    }
    return gaps;
}

}  // namespace ww::check
