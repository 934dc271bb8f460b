#include "check/unread.hpp"

#include "capture/note.hpp"
#include "check/lengths.hpp"

namespace ww::check {
namespace {

/// It is read from its start with no holes, by each thread further than by the first, and nothing else has taken
/// it in parts.
bool is_read_in_order(const Footprint& footprint) {
    const Contents::Buffer& buffer = *footprint.buffer;
    return footprint.last_read && footprint.reads_plainly && footprint.written.empty() &&
           footprint.read.from == buffer.base && footprint.bytes_read >= footprint.read.end - buffer.base &&
           footprint.last_read->offset + footprint.last_read->bytes == footprint.read.end &&
           footprint.first_thread_read_end != 0 && footprint.first_thread_read_end < footprint.read.end &&
           footprint.read.end < buffer.base + buffer.bytes && !buffer.is_read_in_parts &&
           !buffer.partial.has_any(0, buffer.bytes);
}

}  // namespace

std::optional<Gap> input_left_unread(const Examination& examination, const Job& job, const Atlas& atlas) {
    const LaunchShape& shape = job.shape;
    if (shape.grid.rank() > 1 || shape.block.rank() > 1 || (shape.blocks() == 1 && !job.guesses.empty()))
        return std::nullopt;
    for (const auto& [pointer, footprint] : examination.evidence()->footprints) {
        if (!footprint.last_read || !is_read_in_order(footprint)) continue;
        const checks::Witness& last = *footprint.last_read;
        values::Array array = atlas.array_at(footprint.read.from, last.bytes);
        const uint64_t end = ceil_div<uint64_t>(footprint.read.end - array.base, array.element_bytes);
        const Lengths lengths(examination, job);
        const uint64_t bound = lengths.bound_between(end, array.elements());
        if (bound == 0 || lengths.is_length(end)) continue;
        array.bytes = bound * array.element_bytes;
        Gap gap{{.check = checks::Check::unwritten_outputs,
                 .what = end < shape.threads() ? note("unread.repeats", Count{shape.threads()}, Count{end})
                                               : note("unread.short-grid"),
                 .line = last.line,
                 .witnesses = {last},
                 .extents = {{array.base + end * array.element_bytes, (bound - end) * array.element_bytes}},
                 .elements = bound - end,
                 .threads = shape.threads()}};
        place_in(gap.incident, std::move(array));
        return gap;
    }
    return std::nullopt;
}

}  // namespace ww::check
